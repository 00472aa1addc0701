import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';

/** Offers a thread's functions to the `WorkerClient` that started it. `create` gets that client's callbacks. */
export function serve<Callbacks extends object>(create: (callbacks: Callbacks) => object): void {
  const api = {};
  const callbacks = createBirpc<Callbacks>(api, {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => parentPort!.on('message', receive),
    // A callback may be waiting for the user.
    timeout: -1,
  });
  Object.assign(api, create(callbacks as Callbacks));
}
