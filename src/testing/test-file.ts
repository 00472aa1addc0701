import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import type { EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, Failure } from '../endpoints/types';
import { memoize } from '../common/memo';
import { problem, type Result } from '../common/result';
import type { Judge } from '../judge/judge';
import { judgeSettings, type JudgeSettings } from '../judge/settings';
import { resolveTarget } from '../profiles/target';
import type { Target } from '../profiles/types';
import type { RunOptions } from '../run/types';
import { attemptTest, failedAttempt, notStarted, type Attempt } from './attempt';
import { testsOf, type ChatTest, type Entry } from './cases';
import { mistakesIn } from './mistakes';
import { Recorder } from './recorder';
import { HOW_TO_RECORD, Recording, UnreadableRecording, type Take } from './recording';
import { replayingEndpoint, replayingHandlers, type ReplaySetup } from './replay';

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
  signal: AbortSignal;
}

/** A chat file's tests, with the recording beside it. */
export class TestFile {
  readonly tests: ChatTest[];
  private loading: Promise<Recording> | undefined;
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
  }

  async attempt(test: ChatTest, settings: AttemptSettings): Promise<Attempt | undefined> {
    const mistakes = mistakesIn(test);
    if (mistakes.length > 0) return notStarted(test, mistakes);
    try {
      return await this[settings.mode](test, settings);
    } catch (error) {
      if (!(error instanceof UnreadableRecording)) throw error;
      return failedAttempt(test, error);
    }
  }

  /** Writes what has been recorded, and gives the file's path if there was anything. */
  async saveRecording(): Promise<string | undefined> {
    const recording = await this.loading?.catch(() => undefined);
    return (await recording?.save(this.tests.map(({ name }) => name))) ? recording!.path : undefined;
  }

  private get recording(): Promise<Recording> {
    return (this.loading ??= Recording.beside(this.path));
  }

  private async replay(test: ChatTest, { signal, runHandlers }: AttemptSettings): Promise<Attempt | undefined> {
    const { handlers, approve, setup } = this.host;
    const take = (await this.recording).get(test.name);
    if (!take)
      return failedAttempt(test, {
        message: `This test has no recording. Run it live, or record it ${HOW_TO_RECORD}.`,
      });
    const attempt = await attemptTest(test, {
      endpoint: (chat) => Promise.resolve(replayingEndpoint(chat, take, setup)),
      handlers: runHandlers ? handlers : replayingHandlers(handlers, take),
      judge: this.replayingJudge(test, take),
      approve,
      signal,
    });
    // How long the model took is what a comparison is about.
    return attempt?.isComplete ? { ...attempt, ms: take.time_ms } : attempt;
  }

  private live(test: ChatTest, { signal }: AttemptSettings): Promise<Attempt | undefined> {
    const { handlers, approve } = this.host;
    return attemptTest(test, {
      endpoint: () => this.endpointOf(test.base),
      handlers,
      judge: this.liveJudge(test),
      approve,
      signal,
    });
  }

  private liveJudge({ base }: ChatTest, recorder?: Recorder): Judge {
    const { setup, connect } = this.host;
    return judgeOn(judgeSettings(base, setup.choice, setup.judge), async ({ chat, choice }) => {
      const resolved = resolveTarget(chat, choice);
      if (!resolved.ok) return resolved;
      const target = resolved.value;
      const tap = recorder && ((...args: Parameters<Recorder['tapFetch']>) => recorder.tapFetch(...args));
      return connect(target, { templates: setup.templates, tap, now: recorder?.now });
    });
  }

  private replayingJudge({ base }: ChatTest, { judge: take, ...own }: Take): Judge {
    const { setup } = this.host;
    const named = judgeSettings(base, setup.choice, setup.judge);
    // A judge that only flags named when the test was recorded is still the one that is meant.
    const wasOther = !named.isNamed && take && (take.endpoint !== own.endpoint || take.model !== own.model);
    const settings = wasOther ? judgeSettings(base, setup.choice, take) : named;
    return judgeOn(settings, ({ chat, choice }) =>
      Promise.resolve(
        take
          ? replayingEndpoint(chat, take, { ...setup, choice })
          : problem('stale', `None is recorded. Record it ${HOW_TO_RECORD}.`),
      ),
    );
  }

  private async record(test: ChatTest, { signal }: AttemptSettings): Promise<Attempt | undefined> {
    const { handlers, approve, setup, connect } = this.host;
    const { choice, templates } = setup;
    const resolved = resolveTarget(test.base, choice);
    if (!resolved.ok) return failedAttempt(test, resolved);
    const target = resolved.value;

    // Read first, so that nothing is paid for that could not be kept.
    const recording = await this.recording;
    const [recorder, judgeRecorder] = [new Recorder(), new Recorder()];
    const attempt = await attemptTest(test, {
      endpoint: () =>
        connect(target, { templates, tap: (fetch, secrets) => recorder.tapFetch(fetch, secrets), now: recorder.now }),
      handlers: recorder.tapHandlers(handlers),
      judge: this.liveJudge(test, judgeRecorder),
      approve,
      signal,
    });
    // A take is kept whether it passes or fails: a replay must show what the model last did.
    if (attempt?.isComplete) {
      const judging = judgeSettings(test.base, choice, setup.judge);
      const judgeTarget = resolveTarget(judging.chat, judging.choice);
      const judge = judgeTarget.ok ? judgeRecorder.take(judgeTarget.value, 0) : undefined;
      recording.set(test.name, {
        ...recorder.take(target, attempt.ms),
        judge: judge?.exchanges.length ? judge : undefined,
      });
    } else if (recording.has(test.name)) attempt?.notes.push('The earlier recording was kept.');
    return attempt;
  }
}

function judgeOn(
  settings: JudgeSettings,
  connect: (settings: JudgeSettings) => Promise<Result<Endpoint, Failure>>,
): Judge {
  return async (question, signal) => {
    const endpoint = await connect(settings);
    if (!endpoint.ok) return endpoint;
    return (await import('../judge/judge')).askJudge(endpoint.value, settings.chat, question, signal);
  };
}
