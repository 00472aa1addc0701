import type { Path } from '../json/path';
import type { Json } from '../json/value';
import { answerOf, type Transcript } from './transcript';

/** Why a test failed. `path` leads to the expectation, or to whatever else is at fault. */
export interface Mismatch {
  path: Path;
  message: string;
  expected?: string;
  actual?: string;
}

/** Judges one key of `expect`. Its paths start at that key. */
export type Check = (wanted: Json, run: Transcript) => Mismatch[] | Promise<Mismatch[]>;

/** A check that takes one text or a list of them. */
export function eachText(
  whyNot: (text: string, run: Transcript) => string | false,
  actualOf: (run: Transcript) => string = answerOf,
): Check {
  return (wanted, run) =>
    (Array.isArray(wanted) ? wanted : [wanted]).flatMap((text, i) => {
      const path = Array.isArray(wanted) ? [i] : [];
      if (typeof text !== 'string') return { path, message: 'This must be text, in double quotes.' };
      const message = whyNot(text, run);
      return message ? { path, message, expected: text, actual: actualOf(run) } : [];
    });
}

export function fault(message: string): Mismatch[] {
  return [{ path: [], message }];
}

export function quote(text: string): string {
  return JSON.stringify(text);
}
