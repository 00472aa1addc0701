import type { Chat } from '../chat/types';
import type { Failure } from '../endpoints/types';
import { runChat } from '../run/loop';
import { describePending } from '../run/pending';
import type { RunOptions, RunOutcome } from '../run/types';
import { startOf, type ChatTest } from './cases';
import type { Mismatch } from './check';
import { assertsSomething, checkExpectations, concernsOnlyCalls } from './expectations';
import type { Transcript } from './transcript';

/** One run of one test. */
export interface Attempt extends Transcript {
  /** How many messages the test began with. */
  given: number;
  /** Whether the run got as far as an answer, or as far as the test needs. */
  isComplete: boolean;
  mismatches: Mismatch[];
  notes: string[];
  ms: number;
}

/** Gives `undefined` if it is stopped, which says nothing about the test. */
export async function attemptTest(test: ChatTest, options: RunOptions): Promise<Attempt | undefined> {
  const start = startOf(test);
  const began = performance.now();
  const notes = new Set<string>();
  for await (const event of runChat(start, options)) {
    if (event.type === 'note') notes.add(event.message);
    if (event.type !== 'end') continue;
    const { outcome, chat, requests } = event;
    if (outcome.status === 'failed' && outcome.failure.kind === 'stopped') break;
    const ms = performance.now() - began;
    const transcript = { chat, calls: chat.calls.slice(start.calls.length), requests };
    const fault = whyIncomplete(test, outcome);
    const mismatches = fault ? [faultOf(test, fault)] : await judge(test, transcript);
    return { given: start.messages.length, isComplete: !fault, mismatches, notes: [...notes], ms, ...transcript };
  }
  return undefined;
}

/** The attempt of a test that could not start. */
export function failedAttempt(test: ChatTest, { message }: Pick<Failure, 'message'>): Attempt {
  const chat: Chat = startOf(test);
  const mismatches = [faultOf(test, message)];
  return { chat, calls: [], requests: 0, given: chat.messages.length, isComplete: false, mismatches, notes: [], ms: 0 };
}

function judge({ expect, expectPath }: ChatTest, transcript: Transcript): Promise<Mismatch[]> | Mismatch[] {
  return assertsSomething(expect) ? checkExpectations(expect, expectPath, transcript) : [];
}

function whyIncomplete(test: ChatTest, outcome: RunOutcome): string | undefined {
  if (outcome.status === 'failed') return outcome.failure.message;
  if (outcome.status === 'finished') return 'The test has no user message for the model to answer.';
  if (outcome.status !== 'pending') return undefined;
  const isEnough = concernsOnlyCalls(test.expect) && outcome.calls.every(({ reason }) => reason === 'no-handler');
  return isEnough ? undefined : outcome.calls.map(describePending).join('\n');
}

function faultOf(test: ChatTest, message: string): Mismatch {
  return { path: test.case?.path ?? test.variant?.path ?? test.expectPath, message };
}
