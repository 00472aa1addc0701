// `capture` and `serve` beside aimock, each in a process of its own, and the memory of a long capture.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';
import { execa } from 'execa';
import { folderWithPackages } from '../test/support/cache';
import { assistant, user } from '../test/support/chat';
import { writeReply } from '../test/support/synthetic-replies';
import { median, report } from './measure';

/** 10,000 take some minutes, since every file is flushed to the disk. */
const CONVERSATIONS = Number(process.env.CHATFILE_BENCH_CONVERSATIONS ?? 2000);
const [BATCHES, BATCH_SIZE] = [10, 30];

const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const packages = await folderWithPackages('@copilotkit/aimock@1.44.0');
const fragments = Array.from({ length: 100 }, (_, i) => `word${String(i).padEnd(15, '.')} `);
let events = writeReply('/chat/completions', { text: fragments }, { stream: true }, 0);
const server = createServer(async (incoming, response) => {
  await readText(incoming);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) response.write(event);
  response.end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const upstream = { origin, baseUrl: `${origin}/v1` };
const agent = new Agent({ keepAlive: true });

async function ask(baseUrl, ...messages) {
  const system = { role: 'system', content: 'You answer questions about orders. '.repeat(20) };
  const options = { method: 'POST', agent, headers: { 'content-type': 'application/json' } };
  const sent = request(`${baseUrl}/chat/completions`, options);
  sent.end(JSON.stringify({ model: 'gpt-4o', stream: true, messages: [system, ...messages] }));
  const [response] = await once(sent, 'response');
  const text = await readText(response);
  if (response.statusCode !== 200 || !text.includes('[DONE]')) throw new Error(`${baseUrl} answered: ${text}`);
}

/** `settled(n)` waits until `capture` has written n exchanges. */
async function start(...args) {
  const child = execa(process.execPath, args, { cwd: folder, buffer: false, reject: false });
  const lines = createInterface(child.stderr);
  let kept = 0;
  lines.on('line', (line) => (kept += Number(line.startsWith('200 POST'))));
  const address = await new Promise((resolve) =>
    child.stdout.on('data', (data) => /http:\/\/127\.0\.0\.1:\d+/.exec(data)?.forEach(resolve)),
  );
  return {
    baseUrl: `${address}/v1`,
    pid: child.pid,
    async settled(count) {
      while (kept < count) await once(lines, 'line');
    },
    stop: () => (child.kill(), child),
  };
}

const chatfile = (...args) => start(path.resolve('dist/cli/main.js'), ...args);
const capture = (out) => chatfile('capture', '--endpoint', 'openai', '--base-url', upstream.baseUrl, '--out', out);
const aimock = (...args) =>
  start(path.join(packages, 'node_modules/@copilotkit/aimock/dist/cli.js'), '-p', '0', '-f', 'fixtures', ...args);

/** Median ms. Servers take turns by batch, so that what one does after a reply delays its own next request, not another's. */
async function timesOf(servers) {
  const times = servers.map(() => []);
  for (let batch = 0; batch < BATCHES; batch++) {
    for (const [i, { baseUrl, settled }] of servers.entries()) {
      for (let n = batch * BATCH_SIZE; n < (batch + 1) * BATCH_SIZE; n++) {
        const began = performance.now();
        await ask(baseUrl, user(`Where is order ${n}?`));
        times[i].push(performance.now() - began);
      }
      await settled?.((batch + 1) * BATCH_SIZE);
    }
  }
  await Promise.all(servers.map(({ stop }) => stop?.()));
  return times.map(median);
}

const unawaited = ({ baseUrl, stop }) => ({ baseUrl, stop });
const figures = (ours, theirs) => `${ours.toFixed(2)} ms against ${theirs.toFixed(2)}`;

mkdirSync(path.join(folder, 'fixtures'));
const [direct, ours, theirs] = await timesOf([
  upstream,
  await capture('chats'),
  unawaited(await aimock('--record', '--provider-openai', upstream.origin)),
]);
const added = [ours - direct, theirs - direct];
report(`Recording 100 fragments: our added delay over aimock's (${figures(...added)})`, added[0] / added[1], 'x', {
  atMost: 0.5,
});

const served = await timesOf([await chatfile('serve', 'chats'), await aimock()].map(unawaited));
report(`Replaying them: our time over aimock's (${figures(...served)})`, served[0] / served[1], 'x', { atMost: 0.5 });

events = writeReply('/chat/completions', { text: 'Tomorrow.' }, { stream: true }, 0);
const long = await capture('many');
const samples = [];
for (let n = 1; n <= CONVERSATIONS; n++) {
  const question = user(`Where is order ${n}?`);
  await ask(long.baseUrl, question);
  await ask(long.baseUrl, question, assistant('Tomorrow.'), user('And then?'));
  if (n % 20 === 0) await long.settled(2 * n);
  if (n % (CONVERSATIONS / 10) === 0)
    samples.push(Math.round(Number((await execa('ps', ['-o', 'rss=', '-p', String(long.pid)])).stdout) / 1024));
}
await long.stop();
const files = readdirSync(path.join(folder, 'many')).filter((name) => name.endsWith('.chat.json')).length;
if (files !== CONVERSATIONS) throw new Error(`${CONVERSATIONS} conversations gave ${files} files.`);
const growth = Math.max(...samples.slice(5)) / Math.max(...samples.slice(0, 5));
const what = `${CONVERSATIONS} conversations: peak memory of the second half over the first (${samples.join(', ')} MB)`;
report(what, growth, 'x', { atMost: 1.15 });

agent.destroy();
server.close().closeAllConnections();
rmSync(folder, { recursive: true });
