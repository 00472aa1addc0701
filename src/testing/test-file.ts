import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { memoize } from '../common/memo';
import { ok, type Result } from '../common/result';
import type { EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, Failure } from '../endpoints/types';
import { resolveTarget } from '../profiles/target';
import type { Target } from '../profiles/types';
import { HOW_TO_RECORD, Recording } from '../recording/recording';
import type { Take } from '../recording/take';
import type { RunOptions } from '../run/types';
import { attemptTest, failedAttempt, showsModelBehaviour, notStarted, type Attempt } from './attempt';
import { testsOf, type ChatTest, type Entry } from './cases';
import { behaviourOf, changeBetween, hashOfExpectations, recordedBehaviour, type Behaviour } from './change';
import { liveJudge } from './judges';
import { mistakesIn } from './mistakes';
import type { ReplaySetup } from './replay';
import { resultOf, type TestResult } from './result';
import { judgeAgain, recordTest, replayTest } from './take-runs';
import { UnfinishedTakes } from './unfinished';

export type Mode = 'replay' | 'live' | 'record';

/** What the editor or the command line supplies for one file. */
export interface TestHost extends Pick<RunOptions, 'handlers' | 'approve'> {
  setup: ReplaySetup;
  /** A live endpoint, with its key. */
  connect: (
    target: Target,
    options: Pick<EndpointOptions, 'tap' | 'now' | 'templates'>,
  ) => Promise<Result<Endpoint, Failure>>;
}

export interface AttemptSettings {
  mode: Mode;
  /** In a replay, run handlers that have effects instead of replaying their results. */
  runHandlers?: boolean;
  /** When recording, ask the model only for tests whose take is stale or missing. */
  onlyStale?: boolean;
  /** A live run also makes takes, which are not saved unless the user accepts them. */
  offersTakes?: boolean;
  /** When recording: there is a new step to save. */
  onStep?: () => void;
  signal: AbortSignal;
}

/** A chat file's tests, with the recording beside it. */
export class TestFile {
  readonly tests: ChatTest[];
  private readonly unfinished: UnfinishedTakes;
  private loading: Promise<Result<Recording>> | undefined;
  /** All the cases of a variant share one live endpoint. */
  private readonly endpointOf = memoize(async (base: Chat): Promise<Result<Endpoint, Failure>> => {
    const { choice, templates } = this.host.setup;
    const target = resolveTarget(base, choice);
    return target.ok ? this.host.connect(target.value, { templates }) : target;
  });

  /** `variants` replace those that the file has. */
  constructor(
    readonly path: string,
    readonly file: ChatFile,
    private readonly host: TestHost,
    variants?: Entry[],
  ) {
    this.tests = testsOf(file.chat, variants);
    this.unfinished = new UnfinishedTakes(new Set(this.tests.map(({ name }) => name)));
  }

  async attempt(test: ChatTest, settings: AttemptSettings): Promise<Attempt | undefined> {
    const mistakes = mistakesIn(test);
    return mistakes.length > 0 ? notStarted(test, mistakes) : this[settings.mode](test, settings);
  }

  /** Sums up a test's attempts, says what has changed since its take, and keeps the new take if that is the mode. */
  async conclude(test: ChatTest, attempts: Attempt[], settings: AttemptSettings): Promise<TestResult> {
    const result = resultOf(test, attempts);
    if (settings.mode === 'replay' || !result.shown) return result;
    const recording = await this.recording;
    if (!recording.ok) return result;
    // Of several runs, a failing one is kept, so that a replay does not hide the failure.
    const telling = attempts.filter(showsModelBehaviour);
    const chosen = telling.find(({ mismatches }) => mismatches.length > 0) ?? telling[0];
    const found = recording.value.get(test.name);
    const earlier = found.ok ? found.value : undefined;
    if (settings.mode === 'record') {
      if (chosen && chosen.breakdown !== 'setup') this.unfinished.drop(test.name, recording.value);
      else if (result.shown.requests > 1) result.shown.notes.push(STEPS_KEPT);
    }
    if (!chosen) {
      if (earlier && settings.mode === 'record') result.shown.notes.push(EARLIER_KEPT);
      return result;
    }
    if (settings.mode === 'record' && chosen.take) recording.value.set(test.name, chosen.take);
    const after = behaviourOf(test, chosen);
    const before = chosen.isReplay ? after : earlier && (await this.behaviourIn(earlier, test, settings));
    const takes = chosen.take && { before: earlier, after: chosen.take };
    return { ...result, change: changeBetween(before, after), takes };
  }

  /** Writes what has been recorded, and gives the file's path if there was anything. */
  async saveRecording(): Promise<Result<string | undefined>> {
    const recording = await this.loading;
    if (!recording?.ok) return ok(undefined);
    this.unfinished.addTo(recording.value);
    const saved = await recording.value.save(this.tests.flatMap(({ name }) => [name, this.unfinished.keyOf(name)]));
    return saved.ok ? ok(saved.value ? recording.value.path : undefined) : saved;
  }

  private get recording(): Promise<Result<Recording>> {
    return (this.loading ??= Recording.beside(this.path));
  }

  private async replay(test: ChatTest, settings: AttemptSettings): Promise<Attempt | undefined> {
    const recording = await this.recording;
    const take = recording.ok ? recording.value.get(test.name) : recording;
    if (!take.ok) return failedAttempt(test, take);
    if (take.value) return replayTest(test, take.value, this.host, settings);
    const message =
      recording.ok && recording.value.has(this.unfinished.keyOf(test.name))
        ? `This test's recording was cut short. ${STEPS_KEPT}`
        : `This test has no recording. Run it live, or record it ${HOW_TO_RECORD}.`;
    return { ...failedAttempt(test, { message }), lacksTake: true };
  }

  private async live(test: ChatTest, { signal, offersTakes }: AttemptSettings): Promise<Attempt | undefined> {
    const { handlers, approve } = this.host;
    const recording = offersTakes ? await this.recording : undefined;
    if (recording?.ok) return recordTest(test, recording.value, this.host, { signal });
    const judge = liveJudge(test.base, this.host);
    return attemptTest(test, { endpoint: () => this.endpointOf(test.base), handlers, judge, approve, signal });
  }

  private async record(test: ChatTest, { signal, onlyStale, onStep }: AttemptSettings): Promise<Attempt | undefined> {
    // Read first, so that nothing is paid for that could not be kept.
    const recording = await this.recording;
    if (!recording.ok) return failedAttempt(test, recording);
    const found = recording.value.get(test.name);
    const take = found.ok ? found.value : undefined;
    const wasCutShort = recording.value.has(this.unfinished.keyOf(test.name));
    if (take && !wasCutShort && (onlyStale || mayAskJudge(test))) {
      const replayed = await replayTest(test, take, this.host, { signal });
      if (!replayed) return undefined;
      if (replayed.breakdown !== 'stale') {
        if (replayed.lacksVerdict) return judgeAgain(test, take, this.host, signal);
        if (onlyStale) return replayed;
      }
    }
    return recordTest(test, recording.value, this.host, {
      signal,
      // A plain --record wants to know what the model does now, so it uses no earlier reply.
      unfinished: onlyStale ? this.unfinished.resume(test.name, recording.value) : undefined,
      onStep: (soFar) => {
        this.unfinished.note(test.name, soFar);
        onStep?.();
      },
    });
  }

  /**
   * How an earlier take does against the test's present expectations. If they have changed since it was recorded, its
   * replies are played again in their order, which works even if the requests that they answered are stale.
   */
  private async behaviourIn(take: Take, test: ChatTest, { signal }: AttemptSettings): Promise<Behaviour> {
    if (take.expect === hashOfExpectations(test)) return recordedBehaviour(take);
    const replayed = await replayTest(test, take, this.host, { signal, inOrder: true });
    if (replayed && !replayed.lacksVerdict && showsModelBehaviour(replayed)) return behaviourOf(test, replayed);
    return take.turns || !replayed
      ? recordedBehaviour(take)
      : { ...behaviourOf(test, replayed), status: undefined, failures: [] };
  }
}

const EARLIER_KEPT = 'The set-up or the network failed, so this run says nothing new. The earlier recording was kept.';
const STEPS_KEPT = 'Its finished steps are saved, and "chatfile test --only-stale" goes on from them.';

function mayAskJudge({ turns }: ChatTest): boolean {
  return turns.some(({ expectations }) => expectations.some(({ key }) => ['judge', 'grounded', 'cited'].includes(key)));
}
