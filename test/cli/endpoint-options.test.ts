import { expect, test } from 'vitest';
import { HELLO, serve } from '../endpoints/support';
import { chatfile, folderWith } from '../support/cli';
import { proxyTo } from '../support/proxy';

function run(args, { env, files } = {}) {
  return chatfile(['run', 'a.chat.json', ...args], { cwd: folderWith({ 'a.chat.json': HELLO, ...files }), env });
}

test("--base-url takes its key from CHATFILE_API_KEY, and never a vendor's", async () => {
  const { baseUrl, requests } = await serve(['Hi', 'Hi']);
  await run(['--endpoint', 'openai', '--base-url', baseUrl], { env: { OPENAI_API_KEY: 'vendor' } });
  await run(['--endpoint', 'anthropic', '--base-url', baseUrl], { env: { CHATFILE_API_KEY: 'mine' } });
  expect(requests[0].headers.authorization).toBeUndefined();
  expect(requests[1]).toMatchObject({
    url: '/v1/messages',
    headers: { 'x-api-key': 'mine', 'anthropic-version': '2023-06-01' },
  });
});

test('--endpoints defines an endpoint, in a file as people save it', async () => {
  const { origin, requests } = await serve(['Hi']);
  const azure = `"type": "openai", "baseUrl": "${origin}/d?api-version=1", "model": "m", "apiKeyEnv": "MY_KEY", "apiKeyHeader": "api-key",`;
  const files = { 'mine.json': `\uFEFF// Mine\r\n{"azure": {${azure}}}\r\n` };
  const args = ['--endpoints', 'mine.json', '--endpoint', 'azure'];
  expect(await run(args, { files })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('needs an API key. Set MY_KEY'),
  });
  expect((await run(args, { files, env: { MY_KEY: 'secret' } })).exitCode).toBe(0);
  expect(requests).toMatchObject([
    { url: '/d/chat/completions?api-version=1', headers: { 'api-key': 'secret' }, body: { model: 'm' } },
  ]);
});

test.each([
  [['--endpoint', 'opnai'], {}, /no endpoint named "opnai"/],
  [['--base-url', 'localhost:1'], {}, /must start with http/],
  [['--endpoints', 'e.json'], {}, /Cannot read e\.json/],
  [['--endpoints', 'e.json'], { 'e.json': '{\n"a" 1}' }, /e\.json:2:5: A colon/],
  [['--endpoints', 'e.json'], { 'e.json': { a: {} } }, /e\.json: The endpoint "a"/],
])('%j is bad usage', async (args, files, message) => {
  expect(await run(args, { files })).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

test('a proxy is spared a model on this machine, unless NO_PROXY says otherwise', async () => {
  const { origin, baseUrl, requests } = await serve(['Hi', 'Hi']);
  const { address, seen } = await proxyTo(origin);
  await run(['--base-url', baseUrl], { env: { HTTP_PROXY: address } });
  expect([requests.length, seen]).toEqual([1, []]);
  await run(['--base-url', baseUrl], { env: { HTTP_PROXY: address, NO_PROXY: '' } });
  expect([requests.length, seen.length]).toEqual([2, 1]);
});
