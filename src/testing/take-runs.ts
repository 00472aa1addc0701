// The runs of a test that make a take or play one.
import { ok } from '../common/result';
import type { Json } from '../json/value';
import type { Judge } from '../judge/judge';
import type { JudgeChoice } from '../judge/settings';
import { resolveTarget } from '../profiles/target';
import type { Recording } from '../recording/recording';
import type { Take } from '../recording/take';
import { Verdicts } from '../recording/verdicts';
import { maskForRecording } from '../trust/mask';
import { attemptTest, failedAttempt, showsModelBehaviour, type Attempt } from './attempt';
import type { ChatTest } from './cases';
import { behaviourOf, hashOfExpectations } from './change';
import { judgeFor, liveJudge, recordedJudge } from './judges';
import { Recorder } from './recorder';
import { replayingEndpoint, replayingHandlers } from './replay';
import type { TestHost } from './test-file';

interface ReplayOptions {
  signal: AbortSignal;
  runHandlers?: boolean;
  /** Give the replies in their order, whatever is asked. */
  inOrder?: boolean;
  /** In place of the recorded verdicts. */
  judge?: Judge;
}

export async function replayTest(
  test: ChatTest,
  take: Take,
  { handlers, approve, setup }: TestHost,
  { signal, runHandlers, inOrder, judge }: ReplayOptions,
): Promise<Attempt | undefined> {
  let lacksVerdict = false;
  const position = { next: 0, inOrder };
  const attempt = await attemptTest(test, {
    endpoint: (chat) => Promise.resolve(replayingEndpoint(chat, take, setup, position)),
    handlers: runHandlers ? handlers : replayingHandlers(handlers, take),
    judge: judge ?? recordedJudge(test.base, setup, take, () => (lacksVerdict = true)),
    approve,
    signal,
  });
  // A replay reports the time of the recorded run, since that is what a comparison needs.
  return attempt && { ...attempt, ms: attempt.isComplete ? take.time_ms : attempt.ms, isReplay: true, lacksVerdict };
}

interface RecordOptions {
  signal: AbortSignal;
  /** The steps that an interrupted run has paid for. */
  unfinished?: Take | undefined;
  /** Called after each reply, with a way to get all the steps so far. */
  onStep?: (soFar: () => Take) => void;
}

/** Asks the model. The attempt has a take whether it passes or fails, since a replay must show what the model last did. */
export async function recordTest(
  test: ChatTest,
  { shared }: Recording,
  host: TestHost,
  { signal, unfinished, onStep }: RecordOptions,
): Promise<Attempt | undefined> {
  const { handlers, approve, setup, connect } = host;
  const target = resolveTarget(test.base, setup.choice);
  if (!target.ok) return failedAttempt(test, target);
  const isSameModel = unfinished?.endpoint === target.value.name && unfinished.model === target.value.model;
  const resumed = isSameModel ? unfinished : undefined;
  const recorder = new Recorder(target.value, shared, resumed);
  const verdicts = new Verdicts(new Map(resumed?.verdicts?.entries));
  const soFar = (): Take => ({ ...recorder.soFar(), verdicts });
  const connectTapped = async (): ReturnType<TestHost['connect']> => {
    const live = await connect(target.value, { templates: setup.templates, tap: recorder.tapFetch, now: recorder.now });
    return live.ok ? ok(recorder.tapEndpoint(live.value, () => onStep?.(soFar))) : live;
  };
  let endpoint: ReturnType<TestHost['connect']> | undefined;
  const attempt = await attemptTest(test, {
    endpoint: () => (endpoint ??= connectTapped()),
    handlers: recorder.tapHandlers(handlers),
    judge: liveJudge(test.base, host, verdicts),
    approve,
    signal,
  });
  if (!attempt || !showsModelBehaviour(attempt)) return attempt;
  const take = {
    // Without the request that the set-up broke, a replay is stale there, and --only-stale asks again.
    ...(attempt.breakdown === 'setup' ? recorder.soFar() : recorder.take(attempt.ms)),
    ...account(test, attempt, recorder.mask),
    ...judged(verdicts, setup.judge),
  };
  return { ...attempt, take };
}

/** Plays a take that is still good, and asks the judge what it has no verdict on. */
export async function judgeAgain(
  test: ChatTest,
  take: Take,
  host: TestHost,
  signal: AbortSignal,
): Promise<Attempt | undefined> {
  const verdicts = new Verdicts(new Map(take.verdicts?.entries));
  const chosen = judgeFor(test.base, host.setup, take);
  const judge = liveJudge(test.base, { ...host, setup: { ...host.setup, judge: chosen } }, verdicts);
  const attempt = await replayTest(test, take, host, { signal, judge });
  if (!attempt) return undefined;
  const mask = maskForRecording();
  const told = account(test, attempt, (value) => mask.json(value).value as typeof value);
  return {
    ...attempt,
    askedOnlyJudge: true,
    take: { ...take, ...told, turns: take.turns ?? told.turns, ...judged(verdicts, chosen) },
  };
}

/** What a reviewer reads in a take. */
function account(test: ChatTest, attempt: Attempt, mask: <Value extends Json>(value: Value) => Value): Partial<Take> {
  const { status, failures, turns } = behaviourOf(test, attempt);
  return {
    status,
    failures: failures.length > 0 ? mask(failures) : undefined,
    expect: hashOfExpectations(test),
    incomplete: attempt.isComplete ? undefined : true,
    // The endpoint has masked what the model wrote.
    turns: turns.map(({ user, calls, answer }) => ({
      user: mask(user),
      calls: calls.map((call) => ({ ...call, result: call.result && mask(call.result) })),
      answer,
    })),
  };
}

function judged(verdicts: Verdicts, chosen: JudgeChoice | undefined): Partial<Take> {
  const wasChosen = verdicts.used.size > 0 && (chosen?.endpoint ?? chosen?.model) !== undefined;
  return { verdicts: verdicts.onlyUsed(), judge: wasChosen ? chosen : undefined };
}
