// The two-request payment loop as a test, beside a script on Vercel's AI SDK, against one loopback server.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../test/support/files';
import { startModelServer } from '../test/support/model-server';
import { paymentCases, paymentChat, paymentModel } from '../test/support/payment-chat';
import { COLD_ENV, race, report } from './measure';
import { peakMemory } from './peak-memory';

const JOBS = '8';
const cli = path.resolve('dist/cli/main.js');
const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const server = await startModelServer((request) => {
  server.requests.length = 0;
  return paymentModel(request);
});

function suiteOf(count: number): string {
  writeFiles(folder, { [`${count}.chat.json`]: { ...paymentChat, messages: [], cases: paymentCases(count) } });
  return path.join(folder, `${count}.chat.json`);
}

const node = (...args: string[]): Promise<unknown> => execa(process.execPath, args, { env: COLD_ENV });
const live = ['--jobs', JOBS, '--base-url', server.baseUrl];

for (const [count, atLeast] of [
  [1, 2],
  [200, 2],
] as const) {
  const file = suiteOf(count);
  const [ours, peer] = await race(
    [
      () => node(cli, 'test', file, '--live', ...live),
      () => node('bench/peers/ai-sdk.mjs', file, server.baseUrl, JOBS),
    ],
    21,
  );
  const what = count === 1 ? 'One cold case' : `${count} cases`;
  report(`${what}, \`chatfile test --live\``, ours!, 'ms');
  report(`${what}, AI SDK script`, peer!, 'ms');
  report(`${what}, speed-up`, peer! / ours!, 'x', { atLeast });
}

const replayTimes = [];
for (const count of [1000, 10_000]) {
  const file = suiteOf(count);
  await node(cli, 'test', file, '--record', ...live);
  const start = performance.now();
  const megabytes = await peakMemory([cli, 'test', file, '--json']);
  replayTimes.push(performance.now() - start);
  const size = Math.round(statSync(file.replace('.chat', '.recording')).size / 1e6);
  report(`${count} replayed cases (a ${size} MB recording)`, replayTimes.at(-1)!, 'ms', { atMost: 3000 });
  report(`${count} replayed cases, peak memory`, megabytes, 'MB', { atMost: 300 });
}
report('Ten times the cases, time', replayTimes[1]! / replayTimes[0]!, 'x', { atMost: 10 });

await server.close();
rmSync(folder, { recursive: true });
