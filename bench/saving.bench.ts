// What `run --write` adds to `run`, in CPU time of the command's own process.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { writeReply, type SyntheticReply } from '../test/support/synthetic-replies';
import { COLD_ENV, report } from './measure';

const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const place = (name: string, text: string): string => {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
};
const printCpu = place('cpu.cjs', "process.on('exit', () => console.log(JSON.stringify(process.cpuUsage())));");
place('tools.mjs', 'export const look = ({ n }) => n;');

let replies: SyntheticReply[] = [];
// It drops the requests unread: together they are over 2 GB.
const server = createServer((request, response) => {
  request
    .resume()
    .on('end', () => response.end(writeReply(request.url, replies.shift()!, { stream: true }, 0).join('')));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
const endpoints = place(
  'endpoints.json',
  JSON.stringify({ local: { type: 'openai-compatible', baseUrl, model: 'm' } }),
);

/** Runs a chat in which the model makes `calls` calls in each of `turns` turns, and gives the CPU seconds. */
async function cpuOf(turns: number, calls: number, handler: object, flags: string[]): Promise<number> {
  const turn = (t: number): SyntheticReply => ({
    calls: Array.from({ length: calls }, (_, n) => ({ id: `call_${t}_${n}`, name: 'look', arguments: { n } })),
  });
  replies = [...Array.from({ length: turns }, (_, t) => turn(t)), { text: 'Done.' }];
  const messages = [{ role: 'user', content: 'Look.' }];
  const chat = { endpoint: 'local', max_steps: turns + 1, messages, handlers: { look: handler } };
  const file = place('a.chat.json', JSON.stringify(chat, null, 2));
  const command = [process.env.CHATFILE_CLI ?? 'dist/cli/main.js', 'run', file, '--trust', '--endpoints', endpoints];
  const { stdout } = await execa(process.execPath, ['--require', printCpu, ...command, ...flags], { env: COLD_ENV });
  const written = (JSON.parse(readFileSync(file, 'utf8')) as typeof chat).messages.length;
  if (flags.includes('--write') && written !== turns * (calls + 1) + 2) throw new Error(`${written} messages saved.`);
  const { user, system } = JSON.parse(stdout.split('\n').at(-1)!) as NodeJS.CpuUsage;
  return (user + system) / 1e6;
}

try {
  for (const [what, handler] of Object.entries({
    mocked: { mock: [{ result: 'Seen.' }] },
    function: { function: 'tools.mjs' },
  })) {
    for (const flags of [[], ['--write']]) {
      const name = ['run', ...flags].join(' ');
      const [few, many] = [await cpuOf(1, 1000, handler, flags), await cpuOf(1, 4000, handler, flags)];
      report(`\`${name}\`, 4,000 ${what} calls in one turn, CPU`, many, 's');
      report(`\`${name}\`, 4,000 ${what} calls against 1,000`, many / few, 'x', { atMost: 4 });
    }
  }
  const large = { mock: [{ result: 'The quick brown fox jumps over the lazy dog, café.\n'.repeat(1000) }] };
  const [plain, saving] = [await cpuOf(300, 1, large, []), await cpuOf(300, 1, large, ['--write'])];
  report('`run`, 300 turns of 50 KB, CPU', plain, 's');
  report('`run --write` against `run` on those', saving / plain, 'x', { atMost: 1.5 });
} finally {
  server.close();
  rmSync(folder, { recursive: true });
}
