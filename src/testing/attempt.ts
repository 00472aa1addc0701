import { finalAnswer } from '../chat/progress';
import { withUserMessage } from '../chat/read';
import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { printAsText } from '../json/print';
import { asArray } from '../json/value';
import { leakedCall } from '../prompt/output/leak';
import type { Take } from '../recording/take';
import { runChat } from '../run/loop';
import { describePending } from '../run/pending';
import type { CallFault, RunOptions, RunOutcome } from '../run/types';
import { startOf, type ChatTest, type Turn } from './cases';
import type { CheckTools, Mismatch } from './check';
import { checkExpectations, concernsOnlyCalls, expectedValue } from './expectations';
import { withSavedResults } from './saved-results';
import { answerOf, describeCall, type Transcript } from './transcript';

/** One run of one test, over all its turns. */
export interface Attempt extends Transcript {
  /** Whether the run got as far as its last answer, or as far as the test needs. */
  isComplete: boolean;
  /** If it did not: whether the model's own behaviour ended it, or the set-up or network, or a stale recording. */
  breakdown?: 'model' | 'setup' | 'stale' | undefined;
  /** It failed a check before it broke off. That counts even if the set-up or the network then ended it. */
  wentWrong?: boolean;
  /** The turns that were run. */
  turns: Transcript[];
  mismatches: Mismatch[];
  notes: string[];
  /** The time of the run itself, without that of the checks. */
  ms: number;
  /** The endpoint, address and body of its first request. A comparison uses it to see that two variants are alike. */
  firstRequest?: string;
  /** The model's side came from a recording. */
  isReplay?: boolean;
  /** There was no recording to replay. */
  lacksTake?: boolean;
  /** The recording has no verdict on one of the judge's questions. */
  lacksVerdict?: boolean;
  askedOnlyJudge?: boolean;
  /** What there is to keep of it, if it was recorded. */
  take?: Take;
}

/** Begins every message about a recording that no longer fits its test. */
export const STALE = 'The recording is stale';

export type AttemptOptions = RunOptions & CheckTools;

/** Gives `undefined` if it is stopped, which says nothing about the test. */
export async function attemptTest(test: ChatTest, given: AttemptOptions): Promise<Attempt | undefined> {
  const options = { ...given, handlers: withSavedResults(given.handlers, test) };
  const attempt = notStarted(test, []);
  const earlierCalls = attempt.chat.calls.length;
  for (const [i, turn] of test.turns.entries()) {
    const start = i === 0 ? attempt.chat : withUserMessage(attempt.chat, turn.user);
    const began = performance.now();
    const { outcome, run } = await runTurn(start, options, attempt);
    attempt.ms += performance.now() - began;
    attempt.turns.push(run);
    attempt.chat = run.chat;

    const isLast = i === test.turns.length - 1;
    const breakdown = whyIncomplete(turn, outcome, isLast);
    const unmet = await checkUnlessStopped(turn, run, options, breakdown !== undefined);
    if (options.signal.aborted) return undefined;
    const mismatches = [
      ...(breakdown ? [{ path: turn.path, message: breakdown }] : failuresOfAnyTest(turn, run)),
      ...unmet,
    ];
    attempt.wentWrong ||= (breakdown ? unmet : mismatches).length > 0;
    const label = test.turns.length > 1 ? `Turn ${i + 1}: ` : '';
    attempt.mismatches.push(...mismatches.map((mismatch) => ({ ...mismatch, message: label + mismatch.message })));
    attempt.isComplete = isLast && !breakdown;
    attempt.breakdown = breakdown ? causeOf(outcome) : undefined;
    if (breakdown) break;
  }
  return {
    ...attempt,
    calls: attempt.chat.calls.slice(earlierCalls),
    faults: new Map(attempt.turns.flatMap(({ faults }) => [...faults])),
    requests: attempt.turns.reduce((sum, { requests }) => sum + requests, 0),
  };
}

/** Whether the attempt shows how the model behaves. One that a fault of the set-up or the network ended does not. */
export function showsModelBehaviour({ breakdown = 'model', wentWrong = false }: Attempt): boolean {
  return breakdown === 'model' || (breakdown === 'setup' && wentWrong);
}

/** The attempt of a test that could not start. */
export function failedAttempt(test: ChatTest, { message }: { message: string }): Attempt {
  return notStarted(test, [{ path: test.case?.path ?? test.turns[0]!.path, message }]);
}

export function notStarted(test: ChatTest, mismatches: Mismatch[]): Attempt {
  const chat = startOf(test);
  const nothing = { calls: [], faults: new Map(), requests: 0, turns: [], notes: [], ms: 0 };
  return { chat, given: chat.messages.length, isComplete: false, breakdown: 'setup', mismatches, ...nothing };
}

async function runTurn(
  start: Chat,
  options: RunOptions,
  attempt: Attempt,
): Promise<{ outcome: RunOutcome; run: Transcript }> {
  const { notes } = attempt;
  const faults = new Map<number, CallFault>();
  let endpointName: string | undefined;
  const endpoint: RunOptions['endpoint'] = async (chat) => {
    const connected = await options.endpoint(chat);
    if (connected.ok) endpointName = connected.value.name;
    return connected;
  };
  for await (const event of runChat(start, { ...options, endpoint })) {
    if (event.type === 'request') attempt.firstRequest ??= `${endpointName} ${event.url} ${event.body}`;
    if (event.type === 'note' && !notes.includes(event.message)) notes.push(event.message);
    if (event.type === 'call-finished' && event.fault) faults.set(event.call.ordinal, event.fault);
    if (event.type !== 'end') continue;
    const { outcome, chat, requests } = event;
    const calls = chat.calls.slice(start.calls.length);
    return { outcome, run: { chat, given: start.messages.length, calls, faults, requests } };
  }
  throw new Error('A run ended without saying how.');
}

function causeOf(outcome: RunOutcome): Attempt['breakdown'] {
  if (outcome.status === 'pending')
    return outcome.calls.some(({ reason }) => reason === 'not-approved') ? 'setup' : 'model';
  if (outcome.status !== 'failed') return 'setup';
  const { kind, message, byModel } = outcome.failure;
  if (kind === 'stale' || message.includes(STALE)) return 'stale';
  return byModel || kind === 'limit' || kind === 'filtered' ? 'model' : 'setup';
}

function whyIncomplete(turn: Turn, outcome: RunOutcome, isLast: boolean): string | undefined {
  if (outcome.status === 'failed') {
    // A refusal may come with no text at all, which leaves no answer for a later turn to follow.
    const isAllowed = outcome.failure.kind === 'filtered' && isLast && allows(turn, 'refusal');
    return isAllowed ? undefined : outcome.failure.message;
  }
  if (outcome.status === 'finished') return 'The test has no user message for the model to answer.';
  if (outcome.status !== 'pending') return undefined;
  const lacksOnlyHandlers = outcome.calls.every(({ reason }) => reason === 'no-handler');
  const isEnough = isLast && lacksOnlyHandlers && concernsOnlyCalls(turn.expectations);
  return isEnough ? undefined : outcome.calls.map(describePending).join('\n');
}

/** What fails any test, since an answer that follows it proves little, unless the test's `allow` lists it. */
function failuresOfAnyTest(turn: Turn, run: Transcript): Mismatch[] {
  const mishaps: Mismatch[] = [];
  const report = (kind: string, what: string, actual: string): void => {
    const message = `${what} If the test is about that, add "allow": ["${kind}"] to its "expect".`;
    if (!allows(turn, kind)) mishaps.push({ path: turn.path, message, actual });
  };
  for (const call of run.calls) {
    if (run.faults.get(call.ordinal) !== 'crashed') continue;
    const result = call.result?.content ?? null;
    report(
      'tool_error',
      `The handler failed on ${describeCall(call)}.`,
      printAsText(valueAt(result, ['error']) ?? result),
    );
  }
  const finish = finalAnswer(run.chat)?.meta?.get('finish_reason');
  if (finish === 'length') report('cut_off', 'The token limit cut the answer off.', answerOf(run));
  if (finish === 'content_filter') report('refusal', 'The model or a content filter refused to answer.', answerOf(run));
  if (finish === 'stop' && answerOf(run).trim() === '')
    mishaps.push({ path: turn.path, message: 'The model wrote its reasoning, but no answer.' });
  // The app would show its user the call's markup, and no check on calls would see it.
  const leak = run.chat.tools.length > 0 && leakedCall(answerOf(run));
  if (leak) mishaps.push({ path: turn.path, message: leak, actual: answerOf(run) });
  return mishaps;
}

function allows({ expectations }: Turn, kind: string): boolean {
  return asArray(expectedValue(expectations, 'allow'))?.includes(kind) ?? false;
}

/** A user's function that is stopped rejects, as every handler does. */
function checkUnlessStopped(
  { expectations }: Turn,
  run: Transcript,
  tools: CheckTools,
  brokeOff: boolean,
): Promise<Mismatch[]> {
  return checkExpectations(expectations, run, tools, brokeOff).catch((error: unknown) => {
    if (tools.signal.aborted) return [];
    throw error;
  });
}
