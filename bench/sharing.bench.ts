// Times a cold `chatfile check` of 500 chats on one base of 128 tools, beside that of one of them.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../test/support/files';
import { chatWithTools } from './check/inputs';
import { COLD_ENV, race, report } from './measure';

const CHATS = 500;
const main = path.resolve('dist/cli/main.js');
const { tools } = JSON.parse(chatWithTools(128, 0));

const question = (i: number): object => ({ role: 'user', content: `What became of order ${i}?` });
const asking = (i: number): object => ({ messages: [question(i)] });
const answered = (i: number): object => {
  const [id, name] = [String(i).padStart(9, 'c'), `tool_${i % 128}`];
  return {
    messages: [
      question(i),
      {
        role: 'assistant',
        tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify({ query: `${i}` }) } }],
      },
      { role: 'tool', tool_call_id: id, name, content: '{"status": "shipped"}' },
      { role: 'assistant', content: 'It has shipped.', meta: { finish_reason: 'stop' } },
    ],
    expect: { calls: [{ name }], contains: 'shipped' },
  };
};

async function measure(what: string, chat: (i: number) => object): Promise<void> {
  const cwd = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
  try {
    const system = { role: 'system', content: { $file: '../app/system.md' } };
    writeFiles(cwd, {
      'app/system.md': 'Answer from the tools alone.\n'.repeat(50),
      'app/tools.json': tools,
      'chats/base.chat.json': { endpoint: 'mistral', messages: [system], tools: { $file: '../app/tools.json' } },
    });
    for (let i = 0; i < CHATS; i++)
      writeFiles(cwd, { [`chats/${i}.chat.json`]: { extends: 'base.chat.json', ...chat(i) } });
    const check = (target: string, files: number) => async () => {
      const { stderr } = await execa(process.execPath, [main, 'check', target], { cwd, env: COLD_ENV });
      assert.match(stderr, new RegExp(`^No problems in ${files} file`));
    };
    const [one, all] = await race([check('chats/0.chat.json', 1), check('chats', CHATS + 1)], 5);
    report(`Cold check of ${CHATS} chats on one base, ${what}`, all!, 'ms');
    report('The same, over that of one', all! / one!, 'x', { atMost: 4 });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

await measure('each a question', asking);
await measure('each a finished run with a call', answered);
