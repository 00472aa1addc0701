import { fork, type ChildProcess } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import type { Socket } from 'node:net';
import path from 'node:path';
import { problem } from '../../common/result';
import type { EngineEvent, EngineRequest, FromEngine, ToEngine } from './messages';

/** A model takes gigabytes, which are given back once nothing has been asked for this long. */
const IDLE_MS = 5 * 60_000;
const KEPT_ERROR_CHARACTERS = 2000;

/** Starts the engine's process when it is needed, keeps it warm between requests, and ends it when it is idle. */
export class EngineProcess {
  private child: ChildProcess | undefined;
  /** Where the events of each request in hand go, by its id. */
  private readonly requests = new Map<number, EventEmitter>();
  private lastId = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly engineFolder: string,
    private readonly bundleFolder = __dirname,
  ) {}

  /** Reading a model's header takes long enough to stall an editor, so the engine's process does that too. */
  async describe(weights: string, signal: AbortSignal): Promise<EngineEvent> {
    return (await this.ask({ type: 'describe', weights }, signal).next()).value;
  }

  async *complete(weights: string, body: string, signal: AbortSignal): AsyncGenerator<EngineEvent> {
    const last = yield* this.ask({ type: 'complete', weights, body }, signal);
    yield last;
  }

  /** Yields the text of a reply, and returns the request's last event. */
  private async *ask(request: EngineRequest, signal: AbortSignal): AsyncGenerator<EngineEvent, EngineEvent> {
    const id = ++this.lastId;
    const events = new EventEmitter();
    const incoming = on(events, 'event', { signal }) as AsyncIterable<[EngineEvent]>;
    this.requests.set(id, events);
    clearTimeout(this.idleTimer);
    this.child ??= this.start();
    this.child.channel?.ref();
    this.send({ ...request, id });
    // This must not wait for the reader, which may never ask for another event after Stop.
    const finish = (): void => this.finish(id);
    signal.addEventListener('abort', finish);
    try {
      for await (const [event] of incoming) {
        if (!('content' in event)) return event;
        yield event;
      }
    } finally {
      signal.removeEventListener('abort', finish);
      finish();
    }
    throw new Error('The events of a request ended before its last one.');
  }

  /** Frees the model's memory. The next request starts a new process. */
  private end(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private finish(id: number): void {
    if (!this.requests.delete(id)) return;
    this.send({ type: 'stop', id });
    if (this.requests.size > 0) return;
    // An idle engine must not keep a command from ending. It ends by itself when its parent does.
    this.child?.channel?.unref();
    this.idleTimer = setTimeout(() => this.end(), IDLE_MS).unref();
  }

  /** A message that cannot be sent means that the process has gone, which its requests hear of anyway. */
  private send(message: ToEngine): void {
    this.child?.send(message, () => undefined);
  }

  private start(): ChildProcess {
    // In the editor, the program that runs us is Electron.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    // llama.cpp looks for its backends in the working folder too, so that must never be a workspace.
    const child = fork(path.join(this.bundleFolder, 'embedded-engine.entry.js'), [this.engineFolder], {
      cwd: this.engineFolder,
      env,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let errorText = '';
    child.stderr!.on('data', (chunk) => (errorText = (errorText + String(chunk)).slice(-KEPT_ERROR_CHARACTERS)));
    (child.stderr as Socket).unref();
    child.on('message', ({ id, event }: FromEngine) => this.requests.get(id)?.emit('event', event));
    const lost = (how: string): void => {
      if (this.child !== child) return;
      this.child = undefined;
      for (const events of this.requests.values())
        events.emit('event', problem('interrupted', describeCrash(how, errorText)));
    };
    child.on('error', ({ message }) => lost(message));
    child.on('exit', (status, signal) => lost(signal ?? `status ${status}`));
    // The message channel closes before the process exits, and the `exit` event is still needed.
    child.on('disconnect', () => child.ref());
    child.unref();
    return child;
  }
}

function describeCrash(how: string, errorText: string): string {
  if (how === 'SIGKILL') {
    return 'The embedded engine was killed, which usually means that memory ran out. Close other programs or choose a smaller model, and run again.';
  }
  const lastWords = errorText.split('\n').findLast((line) => /error|assert|fail/i.test(line));
  return (
    `The embedded engine crashed (${[how, lastWords?.trim()].filter(Boolean).join(': ')}). Run again to start a new one. ` +
    'If it keeps crashing, set NODE_LLAMA_CPP_GPU=false to do without the GPU, or choose another model.'
  );
}
