// The upstream replies here are synthetic.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';
import { asking, capturing, started } from './support';

const system = (content) => ({ role: 'system', content });
const request = (question, prompt = 'Be brief.') => ({
  ...asking(system(prompt), user(question)),
  tools: [tool('status', { id: { type: 'string' } })],
  seed: 1,
});

test('is offered after a capture, and leaves serving, saving as a test and every request as they were', async () => {
  const upstream = await serving(() => 'Yes.');
  const capture = await capturing(upstream);
  const requests = [request('a'), request('b'), request('c', 'Be kind.')];
  for (const one of requests) await capture.post(one);
  expect((await capture.stop()).stderr).toContain('chatfile extract-base out');
  const run = async (...args) => {
    const result = await chatfile(args, { cwd: capture.cwd, env: { OPENAI_API_KEY: 'none' } });
    expect(result.exitCode, result.stdout + result.stderr).toBe(0);
    return result;
  };
  await run('save-test', 'out/a.chat.json', '--force');
  await run('test', 'out/a.chat.json', '--record', ...upstream.flags);
  const other = capture.text('c.chat.json');

  expect((await run('extract-base', 'out')).stderr).toContain('2 chats now extend');
  expect(capture.text('b.chat.json')).toMatch(/^\{\n {2}"extends": "base.chat.json",/);
  expect(capture.text('b.chat.json')).not.toMatch(/Be brief|"tools"/);
  expect(capture.text('c.chat.json')).toBe(other);
  await run('check', 'out');
  await run('test', 'out/a.chat.json');
  await run('save-test', 'out/b.chat.json', '--force');
  await run('test', 'out/b.chat.json', '--record', ...upstream.flags);
  const [before, after] = upstream.requests.slice(3).map(({ text }) => text);
  expect(after).toBe(before.replace('"a"', '"b"'));

  const serve = await started(['serve', ...capture.names()], { cwd: capture.out });
  for (const one of requests) expect((await serve.post(one)).status).toBe(200);
});

test('is not offered for one conversation', async () => {
  const capture = await capturing(await serving(() => 'Yes.'));
  await capture.post(request('a'));
  await capture.post({
    ...request('a'),
    messages: [...request('a').messages, { role: 'assistant', content: 'Yes.' }, user('b')],
  });
  expect((await capture.stop()).stderr).not.toContain('extract-base');
});

test('uses an earlier base again, overwrites nothing, and keeps comments', async () => {
  const chat = (question, prompt) => `// Mine\n${JSON.stringify(request(question, prompt), null, 2)}\n`;
  const cwd = folderWith({
    'base.chat.json': { messages: [system('Be brief.')], tools: request('').tools },
    'a.chat.json': chat('a'),
    'b.chat.json': chat('b', 'Be kind.'),
    'c.chat.json': { ...request('c'), messages: [system('Be kind.')], cases: [{ user: 'c' }] },
    'broken.chat.json': chat('d').slice(0, -3),
  });
  const text = (name) => readFileSync(path.join(cwd, `${name}.chat.json`), 'utf8');
  expect((await chatfile(['extract-base', '.'], { cwd })).exitCode).toBe(0);
  expect(text('a')).toMatch(/^\/\/ Mine\n\{\n {2}"extends": "base.chat.json"/);
  expect([text('b'), text('c')].join().match(/base-2\.chat\.json/g)).toHaveLength(2);
  expect([text('base').includes('Be brief.'), text('broken')]).toEqual([true, chat('d').slice(0, -3)]);
  expect((await chatfile(['extract-base', '.'], { cwd })).stderr).toContain('No two chats');
});
