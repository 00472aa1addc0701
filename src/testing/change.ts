// What a live or recording run did differently from the take that was there before it.
import { hash } from 'node:crypto';
import { isEqual } from '../json/compare';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import type { Json } from '../json/value';
import type { RecordedTurn, Take } from '../recording/take';
import type { Attempt } from './attempt';
import { hasAssertions, type ChatTest } from './cases';
import type { Status } from './result';
import { answerOf, questionOf, seenCalls } from './transcript';

export type ChangeKind = 'new' | 'same' | 'changed' | 'fixed' | 'regressed';

/** What a run did, and how the test judged it. */
export interface Behaviour {
  /** Unknown for a take from version 1 that can no longer be played. */
  status: Status | undefined;
  failures: string[];
  turns: RecordedTurn[];
}

export interface Change {
  kind: ChangeKind;
  before: Behaviour | undefined;
  after: Behaviour;
}

export function changeBetween(before: Behaviour | undefined, after: Behaviour): Change {
  return { kind: kindOf(before, after), before, after };
}

function kindOf(before: Behaviour | undefined, after: Behaviour): ChangeKind {
  if (!before) return 'new';
  if (before.status === 'failed' && after.status === 'passed') return 'fixed';
  if (before.status === 'passed' && after.status === 'failed') return 'regressed';
  return isEqual(answersAndCalls(before), answersAndCalls(after)) ? 'same' : 'changed';
}

/** Results are left out: a tool that tells the time would make every run differ. */
function answersAndCalls({ turns }: Behaviour): Json {
  return turns.map(({ calls, answer }) => [answer, ...calls.map((call) => [call.name, call.arguments])]);
}

export function behaviourOf(test: ChatTest, { turns, mismatches }: Attempt): Behaviour {
  return {
    status: mismatches.length > 0 ? 'failed' : hasAssertions(test) ? 'passed' : 'empty',
    failures: mismatches.map(({ message }) => message),
    turns: turns.map((turn) => ({
      user: questionOf(turn),
      calls: seenCalls(turn).map(({ name, arguments: args, result, own }) => ({
        name,
        arguments: args ?? (own && valueAt(own.raw, [...own.functionPath.slice(own.path.length), 'arguments'])) ?? null,
        result: result?.content,
      })),
      answer: answerOf(turn),
    })),
  };
}

export function recordedBehaviour({ status, failures = [], turns = [] }: Take): Behaviour {
  return { status, failures, turns };
}

/** Tells whether a take's status is about the expectations that the test has now. */
export function hashOfExpectations({ turns }: ChatTest): string {
  const expectations = turns.map((turn) => turn.expectations.map(({ key, value }) => [key, value]));
  return hash('sha256', printJson(expectations)).slice(0, 8);
}
