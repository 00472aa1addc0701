import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { assistant, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

const record = (value) => JSON.stringify({ conversations: [{ from: 'human', value }] });
const line = (content) => `${JSON.stringify({ messages: [user(content)] })}\n`;
const FILES = {
  'set.json': `${record('a')}\n${record('b')}\n`,
  'list.json': `[${record('a')}, ${record('b')}]`,
  'broken.jsonl': `{"messages": [\n${line('b')}\n{"messages": [1]}\n`,
  'a.chat.json': `// Mine.\n${line('?')}`,
  'reply.json': { choices: [{ message: assistant('Yes.'), finish_reason: 'stop' }] },
};

function converter() {
  const cwd = folderWith(FILES);
  return { cwd, convert: (args, options) => chatfile(['convert', ...args.split(' ')], { cwd, ...options }) };
}

describe('chatfile convert', () => {
  it.each(['set.json', 'list.json', '-'])('converts every record of %s', async (file) => {
    const { stdout, exitCode } = await converter().convert(file, { input: FILES['set.json'] });
    expect([stdout, exitCode]).toEqual([line('a') + line('b'), 0]);
  });

  it('picks a record', async () => {
    expect(JSON.parse((await converter().convert('set.json --record 2')).stdout)).toEqual({ messages: [user('b')] });
  });

  it('writes a file for each record, and replaces none', async () => {
    const { cwd, convert } = converter();
    await convert('set.json --out out --to markdown');
    expect(readdirSync(path.join(cwd, 'out'))).toEqual(['set-0001.md', 'set-0002.md']);
    expect((await convert('set.json --out out --to markdown')).stderr).toContain('set-0001.md: it is there already');
  });

  it('goes on after a broken record, and says where it is', async () => {
    const { stdout, stderr, exitCode } = await converter().convert('broken.jsonl');
    expect([stdout, exitCode]).toEqual([line('b'), 1]);
    expect(stderr).toMatch(/broken.jsonl:1:15: .*\nbroken.jsonl:4:15: .*\nFormats tried.*\nConverted 1 of 3/);
  });

  it('adds a response to a chat', async () => {
    const { cwd, convert } = converter();
    await convert('reply.json --into a.chat.json');
    expect(readFileSync(path.join(cwd, 'a.chat.json'), 'utf8')).toMatch(
      /^\/\/ Mine.\n[^]*"\?"},\s+{"role": "assistant", "content": "Yes."/,
    );
  });

  it.each([
    [
      'a.chat.json --to yaml',
      /no format named "yaml".*chat, .*curl, python, transformers, jsonl, markdown, openai, .*mistral/,
    ],
    ['set.json --record 3', /set.json: There is no record 3: the input has 2/],
    ['set.json --to curl', /--record.*--out/],
    ['broken.jsonl --record 3', /^broken.jsonl:4:15: .*\nFormats tried/],
    ['absent.json', /no such file/],
  ])('refuses %s', async (args, message) => {
    const { stdout, stderr, exitCode } = await converter().convert(args);
    expect([stdout, exitCode]).toEqual(['', 2]);
    expect(stderr).toMatch(message);
  });
});
