import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { readChat } from '../src/chat/read';
import { exporterFor } from '../src/convert/export';
import { importText } from '../src/convert/import';
import { race, report, time } from './measure';
import { peakMemory } from './peak-memory';
import { proseMaker } from './prose';

const CLI = 'dist/cli/main.js';
const RECORDS = 100_000;

const prose = proseMaker(9);
const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));

function shareGptRecord(): string {
  const conversations = [
    { from: 'human', value: prose.English() },
    { from: 'function_call', value: JSON.stringify({ name: 'search', arguments: { query: prose.Chinese() } }) },
    { from: 'observation', value: JSON.stringify({ hits: [prose.English(), prose.Chinese()] }) },
    { from: 'gpt', value: prose.several(3, prose.English, '') },
  ];
  const tools = [{ name: 'search', description: prose.English(), parameters: { type: 'object', properties: {} } }];
  return `${JSON.stringify({ conversations, tools: JSON.stringify(tools) })}\n`;
}

const [one, set] = [path.join(folder, 'one.json'), path.join(folder, 'set.jsonl')];
writeFileSync(one, shareGptRecord());
for (let written = 0; written < RECORDS; written += 1000) appendFileSync(set, prose.several(1000, shareGptRecord, ''));

const node = (...args: string[]) => execa(process.execPath, args, { stdout: 'ignore' });
const [bare, cold] = await race([() => node('-e', ''), () => node(CLI, 'convert', one)]);
report('Convert one record on the command line, beyond starting Node', cold! - bare!, 'ms');

const what = `100,000 ShareGPT records (${Math.round(statSync(set).size / 1e6)} MB)`;
for (const format of ['chat', 'jsonl']) {
  const start = performance.now();
  const memory = await peakMemory([CLI, 'convert', set, '--to', format]);
  report(`Convert ${what} to ${format}`, (performance.now() - start) / 1000, 's');
  report('Its peak memory', memory, 'MB', { atMost: 200 });
}
rmSync(folder, { recursive: true });

function snippet(turns: number): string {
  const turn = (): string =>
    `${prose.English()}\nmessages.append({'role': 'user', 'content': ${JSON.stringify(prose.Chinese())}})\n` +
    `messages.append({“role”: “assistant”, “content”: “${prose.English()}”})\n`;
  return `messages = []\n${prose.several(turns, turn, '')}`;
}

const [small, large] = [snippet(500), snippet(5000)];
const [smallMs, largeMs] = await race([() => importText(small), () => importText(large)]);
report('Import 1,000 messages from Python with prose between', smallMs!, 'ms');
report('Ten times as many take', largeMs! / smallMs!, 'x', { atMost: 15 });

const read = await importText(large);
assert(read.ok);
const imported = read.value;
assert(imported.kind === 'chat');
assert.equal(readChat(imported.root).messages.length, 10_000);
const access = { scope: { folder, roots: [] }, approve: () => Promise.resolve(false) };
for (const format of ['anthropic', 'curl', 'python', 'transformers', 'markdown']) {
  const exporter = (await exporterFor(format, { choice: {}, access }))!;
  report(
    `Write 10,000 messages as ${format}`,
    await time(() => exporter.write(readChat(imported.root), new Set())),
    'ms',
  );
}
