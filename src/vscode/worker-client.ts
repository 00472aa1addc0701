import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type * as vscode from 'vscode';

/** What calls in flight reject with when their thread is ended on purpose. */
export class WorkerTerminated extends Error {}

/**
 * Talks to `src/worker/NAME.entry.ts`. The thread starts at the first call, and again after it has ended. Arguments and
 * results are structured clones: a Map survives, but an ExactNumber loses its class, so send a file as its text.
 */
export class WorkerClient<Api extends object> {
  private thread: { worker: Worker; rpc: BirpcReturn<Api, object> } | undefined;

  /** `callbacks` are the functions that the thread may call here. */
  constructor(
    private readonly name: string,
    private readonly callbacks: object = {},
  ) {}

  get api(): BirpcReturn<Api, object> {
    return (this.thread ??= this.start()).rpc;
  }

  /** As `api`, but it starts no thread. */
  get runningApi(): BirpcReturn<Api, object> | undefined {
    return this.thread?.rpc;
  }

  /** Stops even an endless loop. */
  terminate(reason: Error = new WorkerTerminated()): void {
    this.thread?.rpc.$close(reason);
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  dispose(): void {
    this.terminate();
  }

  private start(): NonNullable<typeof this.thread> {
    const worker = new Worker(path.join(__dirname, `${this.name}.entry.js`));
    const rpc = createBirpc<Api, object>(this.callbacks, {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.on('message', receive),
      timeout: -1,
    });
    const fail = (error: Error): void => {
      if (this.thread?.worker === worker) this.terminate(error);
    };
    worker.on('error', fail).on('exit', (code) => fail(new Error(`The ${this.name} thread ended with code ${code}.`)));
    return { worker, rpc };
  }
}

/** Runs a job on a thread that lasts as long as it does, so that it can be cancelled anywhere. That gives `undefined`. */
export async function withWorker<Api extends object, Value>(
  name: string,
  job: (api: BirpcReturn<Api, object>) => Promise<Value>,
  token?: vscode.CancellationToken,
  callbacks?: object,
): Promise<Value | undefined> {
  const worker = new WorkerClient<Api>(name, callbacks);
  const listener = token?.onCancellationRequested(() => worker.terminate());
  try {
    return await job(worker.api);
  } catch (error) {
    if (token?.isCancellationRequested) return undefined;
    throw error;
  } finally {
    listener?.dispose();
    worker.dispose();
  }
}
