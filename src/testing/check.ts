import type { Path } from '../json/path';
import type { Json } from '../json/value';
import type { Judge } from '../judge/judge';
import type { RunOptions } from '../run/types';
import { answerOf, type Transcript } from './transcript';

/** Why a test failed. `path` leads to the expectation, or to whatever else is at fault. */
export interface Mismatch {
  path: Path;
  message: string;
  expected?: string;
  actual?: string;
}

/** What checks may use besides the transcript. */
export interface CheckTools extends Pick<RunOptions, 'handlers' | 'approve' | 'signal'> {
  judge: Judge;
}

export interface CheckContext extends CheckTools {
  /** The value of another key that holds for the same turn. */
  sibling: (key: string) => Json | undefined;
}

/** Judges one key of `expect`, whose value has the right shape. Its paths start at that key. */
export type Check = (wanted: Json, run: Transcript, context: CheckContext) => Mismatch[] | Promise<Mismatch[]>;

/** Each text of a key that takes one text or a list of them, with its path from the key. */
export function textsIn(wanted: Json): { text: string; path: Path }[] {
  return Array.isArray(wanted)
    ? wanted.map((text, i) => ({ text: text as string, path: [i] }))
    : [{ text: wanted as string, path: [] }];
}

/** A check that takes one text or a list of them. */
export function eachText(
  whyNot: (text: string, run: Transcript) => string | false,
  actualOf: (run: Transcript) => string = answerOf,
): (wanted: Json, run: Transcript) => Mismatch[] {
  return (wanted, run) =>
    textsIn(wanted).flatMap(({ text, path }) => {
      const message = whyNot(text, run);
      return message ? { path, message, expected: text, actual: actualOf(run) } : [];
    });
}

export function quote(text: string): string {
  return JSON.stringify(text);
}
