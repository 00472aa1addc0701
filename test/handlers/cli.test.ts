import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { allEnd, FAMILY, KEY, pidsIn, serve } from './support';

const pending = (f) => ({ messages: [user('Go.'), calling(call('1', 'f'))], tools: [tool('f')], handlers: { f } });
const step = (cwd, flags = [], options = {}) =>
  chatfile(['run', 'a.chat.json', '--step', '--json', ...flags], { cwd, ...options });
const resultIn = ({ stdout }) => JSON.parse(stdout).messages[2]?.content;

test('with no terminal, nothing runs without --trust', async () => {
  const files = {
    'a.ts':
      'import fs from "node:fs"; export function f(): number { fs.writeFileSync("ran", ""); console.log("hi"); return 1 }',
  };
  const folder = folderWith({ ...files, 'a.chat.json': pending({ function: 'a.ts#f' }) });
  const refused = await step(folder, [], { input: 'y\n' });
  expect(refused.exitCode).toBe(3);
  expect(refused.stderr).toMatch(/The handler for "f" runs a function[^]*a\.ts[^]*--trust/);
  expect(existsSync(path.join(folder, 'ran'))).toBe(false);

  const trusted = await step(folder, ['--trust']);
  expect([trusted.exitCode, resultIn(trusted)]).toEqual([0, 1]);
  expect(trusted.stderr).toContain('[a.ts] hi');
});

test('a table outside both the working folder and the folder of the file needs --trust', async () => {
  const top = folderWith({ 'a.csv': 'id\n007', 'chats/a.chat.json': pending({ table: '../a.csv' }) });
  const chats = path.join(top, 'chats');
  expect(resultIn(await step(chats))).toBeUndefined();
  expect(resultIn(await step(chats, ['--trust']))).toEqual([{ id: '007' }]);
  expect(resultIn(await chatfile(['run', 'chats/a.chat.json', '--step', '--json'], { cwd: top }))).toEqual([
    { id: '007' },
  ]);
});

const endpoints = {
  'endpoints.json': { mine: { type: 'vllm', baseUrl: 'https://models.test/v1', apiKeyEnv: 'MY_KEY' } },
};
const withKeys = (folder) =>
  step(folder, ['--trust', '--endpoints', 'endpoints.json'], {
    env: { MY_KEY: KEY, OPENAI_API_KEY: KEY, OTHER_KEY: 'x' },
  });

test("no child sees a built-in or a user-defined endpoint's key", async () => {
  const command = ['node', '-p', 'Object.keys(process.env).filter((name) => /KEY/.test(name)).join()'];
  expect(resultIn(await withKeys(folderWith({ ...endpoints, 'a.chat.json': pending({ command }) })))).toBe('OTHER_KEY');
});

test("--trust does not let a header take an endpoint's key", async () => {
  const { origin, requests } = await serve();
  const chat = pending({ http: { url: origin, headers: { 'X-Key': '${env:MY_KEY}' } } });
  expect(await withKeys(folderWith({ ...endpoints, 'a.chat.json': chat }))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("endpoint's key"),
  });
  expect(requests).toEqual([]);
});

test('a request is sent, and its variable is in no output', async () => {
  const { origin, requests } = await serve(({ headers }, response) => response.end(headers['x-token']));
  const http = { url: origin, method: 'POST', headers: { 'X-Token': '${env:SHOP_TOKEN}' } };
  const run = await step(folderWith({ 'a.chat.json': pending({ http }) }), ['--trust'], { env: { SHOP_TOKEN: KEY } });
  expect(requests).toMatchObject([{ body: '{}', headers: { 'x-token': KEY, 'user-agent': 'chatfile' } }]);
  expect(resultIn(run)).toBe('***');
  expect(run.stdout + run.stderr).not.toContain(KEY);
});

test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
  '%s ends the tree, and the call is not run again unasked',
  async (signal) => {
    const folder = folderWith({ 'a.chat.json': pending({ command: ['node', '-e', FAMILY] }) });
    const running = step(folder, ['--trust', '--write']);
    const pids = await pidsIn(folder);
    running.kill(signal);
    await running;
    await allEnd(pids);

    expect(JSON.parse(readFileSync(path.join(folder, 'a.chat.json'), 'utf8')).messages[1].meta.started).toEqual(['1']);
    expect(await step(folder, ['--trust'])).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('--rerun') });
    expect(await pidsIn(folder)).toEqual(pids);
  },
);
