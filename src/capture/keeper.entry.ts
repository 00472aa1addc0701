// The thread of a capture's Keeper. It gets each `PassedExchange`, and answers each with an `ExchangeReport`, in the same order.
import { parentPort, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Keeper, type KeeperSettings } from './keeper';
import type { ExchangeReport } from './exchange-report';
import { withoutKeys } from './plain-request';
import type { PassedExchange } from './proxy';

const keeper = new Keeper(workerData as KeeperSettings);
const oneAtATime = pLimit(1);

parentPort!.on('message', (passed: PassedExchange) => {
  // Even a bug of ours must not end the capture, or the app would lose its connection.
  const failed = (error: Error): ExchangeReport => ({
    method: passed.method,
    route: withoutKeys(passed.path),
    status: passed.status,
    notes: [`It passed through, but Chatfile failed to keep it: ${error.message}`],
    findings: [],
  });
  void oneAtATime(async () => parentPort!.postMessage(await keeper.keep(passed).catch(failed)));
});
