import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readChatFile } from '../src/chat/read';
import { createHandlers } from '../src/handlers/create';
import { printJson } from '../src/json/print';
import { isObject, toJson, toJsonObject, type JsonLike } from '../src/json/value';
import { Mask } from '../src/trust/mask';
import { report, time } from './measure';
import { peakMemory } from './peak-memory';

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'chatfile-bench-')));
const write = (name: string, text: string): void => writeFileSync(path.join(folder, name), text);
const { signal } = new AbortController();

/** Gives `work` a way to do all that the loop does for a call: find the handler, judge its paths, and run it. */
async function withHandler<Value>(
  handler: JsonLike,
  work: (call: (args?: Record<string, JsonLike>) => Promise<void>) => Promise<Value>,
): Promise<Value> {
  const setup = { scope: { folder, roots: [folder] }, keyVariables: [], fetch, log() {} };
  const handlers = createHandlers({ ...setup, bundleFolder: path.resolve('dist/cli') });
  const messages = [{ role: 'assistant', tool_calls: [{ function: { name: 'echo', arguments: {} } }] }];
  const { chat } = readChatFile(printJson({ messages, handlers: { echo: handler } }));
  try {
    return await work(async (args = { message: 'T1' }) => {
      const outcome = await (await handlers.find(chat, chat.calls[0]!))!.run(toJsonObject(args), signal);
      if (!outcome.ok) throw new Error(outcome.message);
      const { result } = outcome.value;
      if (isObject(result) && result.has('error')) throw new Error(printJson(result));
    });
  } finally {
    await handlers.dispose();
  }
}

async function firstAndWarm(what: string, handler: JsonLike, target = {}): Promise<void> {
  await withHandler(handler, async (call) => {
    report(`${what}, first call`, await time(call, 1), 'ms');
    report(`${what}, warm call`, await time(call, 301), 'ms', target);
  });
}

const rows = (count: number): JsonLike[] => Array.from({ length: count }, (_, n) => ({ id: `T${n}`, total: n / 4 }));

try {
  write('tools.py', 'def echo(message): return message');
  write('tools.mjs', 'export const echo = ({ message }) => message;');
  write('tools.ts', 'export const echo = ({ message }: { message: string }) => message;');
  for (const [language, file] of Object.entries({
    Python: 'tools.py',
    JavaScript: 'tools.mjs',
    TypeScript: 'tools.ts',
  })) {
    await firstAndWarm(`${language} function`, { function: file }, { atMost: 5 });
  }
  await withHandler({ function: 'tools.py' }, async (call) => {
    await call();
    report(
      'Python function, 1,000 calls at once',
      await time(() => Promise.all(Array.from({ length: 1000 }, () => call())), 3),
      'ms',
    );
    for (const count of [3000, 30_000]) {
      const message = rows(count);
      report(
        `Python function, ${count.toLocaleString('en')} rows there and back`,
        await time(() => call({ message })),
        'ms',
      );
    }
  });

  const secrets = Array.from({ length: 10 }, (_, n) => ({ label: `KEY_${n}`, value: `${n}-made-up-0123456789abcdef` }));
  const mask = new Mask(secrets, 'data');
  const result = toJson(
    rows(30_000).map((row, n) => ({ row, note: `Paid in full, see https://shop.test/receipts/${n}` })),
  );
  report('Masking 30,000 rows (3 MB), with 10 secrets', await time(() => mask.json(result)), 'ms');

  const server = path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  await firstAndWarm('MCP over stdio', { mcp: { command: [process.execPath, server] } }, { atMost: 5 });
  await withHandler({ command: ['cat'] }, async (call) => report('Command (cat)', await time(call, 51), 'ms'));

  for (const count of [10_000, 100_000]) {
    const lines = Array.from({ length: count }, (_, n) => `T${n},C${n % 977},${n / 4},"Paid, in full"`);
    write('table.csv', ['message,customer,total,status', ...lines].join('\n'));
    await firstAndWarm(`Table of ${count.toLocaleString('en')} rows`, { table: 'table.csv' });
  }
  const lines = Array.from({ length: 1_000_000 }, (_, n) => `T${n},C${n % 977},${n / 4},"Paid, in full",2026-01-05`);
  write('table.csv', ['id,customer,total,status,day', ...lines].join('\n'));
  const messages = [{ role: 'assistant', tool_calls: [{ function: { name: 'find', arguments: { id: 'T1' } } }] }];
  write('table.chat.json', printJson({ messages, handlers: { find: { table: 'table.csv' } } }));
  const run = ['dist/cli/main.js', 'run', path.join(folder, 'table.chat.json'), '--step'];
  report('Table of 1,000,000 rows (48 MB), peak memory of the command line', await peakMemory(run), 'MB', {
    atMost: 400,
  });
} finally {
  rmSync(folder, { recursive: true });
}
