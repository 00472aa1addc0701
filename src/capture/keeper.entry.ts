// The thread of a capture's Keeper. It gets each `Heard`, and answers each with a `Kept`, in the same order.
import { parentPort, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Keeper, type KeeperSettings } from './keeper';
import type { Kept } from './kept';
import { withoutKeys } from './plain-request';
import type { Heard } from './proxy';

const keeper = new Keeper(workerData as KeeperSettings);
const oneAtATime = pLimit(1);

parentPort!.on('message', (heard: Heard) => {
  // Even a bug of ours must not end the capture, or the app would lose its connection.
  const failed = (error: Error): Kept => ({
    method: heard.method,
    route: withoutKeys(heard.path),
    status: heard.status,
    notes: [`It passed through, but Chatfile failed to keep it: ${error.message}`],
    findings: [],
  });
  void oneAtATime(async () => parentPort!.postMessage(await keeper.keep(heard).catch(failed)));
});
