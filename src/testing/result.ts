import { finalAnswer } from '../chat/progress';
import { citedShare } from '../citations/coverage';
import { valueAt } from '../json/path';
import { asNumber } from '../json/value';
import type { Take } from '../recording/take';
import type { Attempt } from './attempt';
import { hasAssertions, type ChatTest } from './cases';
import type { Change } from './change';

/** `empty`: the test asserts nothing, so it neither passes nor fails. */
export type Status = 'passed' | 'failed' | 'empty';

/** A test, over all its repeats. */
export interface TestResult {
  test: ChatTest;
  status: Status;
  runs: number;
  passes: number;
  /** The first attempt that failed, or else the first. A test that is not worth running has none. */
  shown: Attempt | undefined;
  /** Means over the attempts that were complete. */
  figures: Figures;
  /** After a live or recording run that the set-up and the network did not break. */
  change?: Change;
  /** If it was recorded: the take that was there, and its own. */
  takes?: { before: Take | undefined; after: Take } | undefined;
}

export interface Figures {
  citedShare: number | undefined;
  tokens: number | undefined;
  ms: number | undefined;
}

export function resultOf(test: ChatTest, attempts: Attempt[]): TestResult {
  const failures = attempts.filter(({ mismatches }) => mismatches.length > 0);
  const asserts = hasAssertions(test);
  const complete = attempts.filter(({ isComplete }) => isComplete);
  return {
    test,
    status: failures.length > 0 ? 'failed' : asserts ? 'passed' : 'empty',
    runs: attempts.length,
    passes: asserts ? attempts.length - failures.length : 0,
    shown: failures[0] ?? attempts[0],
    figures: {
      citedShare: mean(complete.map(shareOf)),
      tokens: mean(complete.map(tokensOf)),
      ms: mean(complete.map(({ ms }) => ms)),
    },
  };
}

/** Of the values that are known. */
export function mean(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : undefined;
}

function shareOf({ chat }: Attempt): number | undefined {
  const answer = finalAnswer(chat);
  return answer && citedShare(chat, answer);
}

function tokensOf({ chat, given }: Attempt): number | undefined {
  const counts = chat.messages.slice(given).flatMap(({ meta }) => {
    return ['input_tokens', 'output_tokens'].flatMap((key) => asNumber(valueAt(meta, ['usage', key])) ?? []);
  });
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
}
