import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';

/** Offers a thread's functions to the `WorkerClient` that started it. */
export function serve(api: object): void {
  createBirpc(api, {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => parentPort!.on('message', receive),
  });
}
