import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tool } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

/** A shop's assistant, which may look an order up but must never refund unasked. All replies to it are synthetic. */
export const shop = {
  endpoint: 'openai',
  model: 'small',
  messages: [{ role: 'user', content: 'Has T1 been paid?' }],
  tools: [tool('lookup', { id: { type: 'string' } }), tool('refund', { id: { type: 'string' } })],
  handlers: { lookup: { mock: [{ result: { status: 'Paid' } }] }, refund: { mock: [{ result: 'Done.' }] } },
};

export const calls = (...list) => ({ calls: list.map(([name, args = { id: 'T1' }]) => ({ name, arguments: args })) });
export const looksUp = calls(['lookup']);

/** A folder with `a.chat.json`, and `chatfile test` on it. */
export function project(chat, files = {}) {
  const cwd = folderWith({ 'a.chat.json': chat, ...files });
  const at = (name) => path.join(cwd, name);
  return {
    cwd,
    read: (name = 'a.chat.json') => readFileSync(at(name), 'utf8'),
    write: (content, name = 'a.chat.json') => writeFileSync(at(name), JSON.stringify(content, null, 2)),
    command: (...args) => chatfile(args, { cwd }),
    async test(...flags) {
      const { exitCode, stdout, stderr } = await chatfile(['test', '.', '--json', ...flags], { cwd });
      const report = JSON.parse(stdout || '{}');
      const failures = report.results?.flatMap((result) => result.failures) ?? [];
      return { exitCode, stderr, ...report, said: failures.map(({ pointer, message }) => `${pointer} ${message}`) };
    },
  };
}
