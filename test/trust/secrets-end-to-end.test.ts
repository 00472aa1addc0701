import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../handlers/support';
import { call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';

const STRIPE_KEY = ['sk', 'live', '4eC39HqLyjWDarjtT1zdp7dc'].join('_');
const DATABASE_URL = 'postgres://app:Tr0ub4dor@db.test/shop';

const chatWith = (f, more = {}) => ({ messages: [user('Go.')], tools: [tool('f')], handlers: { f }, ...more });

async function resultOf(f, { files, env } = {}) {
  const chat = chatWith(f, { messages: [user('Go.'), calling(call('1', 'f'))] });
  const cwd = folderWith({ ...files, 'a.chat.json': chat });
  const { stdout, stderr } = await chatfile(['run', 'a.chat.json', '--step', '--json', '--trust'], { cwd, env });
  return { result: JSON.parse(stdout).messages[2].content, stderr };
}

test('a variable that is no secret alters no data', async () => {
  const data = { date: '2024-03-02', total: 12024.5, version: 2024 };
  const { origin } = await serve((_, response) => response.end(JSON.stringify(data)));
  const http = { url: `${origin}/v\${env:API_VERSION}` };
  const { result, stderr } = await resultOf({ http }, { env: { API_VERSION: '2024' } });
  expect(result).toEqual(data);
  expect(stderr).not.toContain('Masked');
});

test('a variable that is sent as a secret is one, whatever it is called', async () => {
  const { origin } = await serve(({ url }, response) => response.end(`Got ${url}`));
  const http = { url: `${origin}/?token=\${env:SHOP}&in=\${env:REGION}` };
  const { result, stderr } = await resultOf({ http }, { env: { SHOP: 'abc-123', REGION: 'eu-west-1' } });
  expect(result).toBe('Got /?token=***&in=eu-west-1');
  expect(stderr).toContain('Masked as *** in the result: SHOP.');
});

test.each([
  ['12345', 'A123456', 'A123456'],
  ['12345', '12345', '12345'],
  ['sk-0123456789', 'is sk-0123456789', 'is ***'],
])('with the key %s, a handler gets the argument %j as the model wrote it', async (key, id, saved) => {
  const { flags } = await serving([{ calls: [{ name: 'f', arguments: JSON.stringify({ id }) }] }, 'Done.']);
  const cwd = folderWith({
    'a.chat.json': chatWith({ function: 'a.mjs' }),
    'a.mjs': 'import fs from "node:fs"; export function f({ id }) { fs.writeFileSync("got", id); return id; }',
  });
  const env = { CHATFILE_API_KEY: key };
  const { stdout } = await chatfile(['run', 'a.chat.json', '--json', '--trust', ...flags], { cwd, env });
  expect(readFileSync(path.join(cwd, 'got'), 'utf8')).toBe(id);
  const [, { tool_calls }, { content }] = JSON.parse(stdout).messages;
  expect(JSON.stringify(tool_calls)).toContain(saved);
  expect(content).toBe(saved);
});

test.each([
  ['the environment', 'process.env', { DATABASE_URL, STRIPE_SECRET_KEY: STRIPE_KEY }],
  ['a file of its own', 'JSON.parse(fs.readFileSync(".env"))', {}],
])('secrets from %s that an exception quotes reach no file, log or model', async (_, settings, env) => {
  const { flags, requests } = await serving((_, i) => (i % 2 ? 'Sorry.' : { calls: [{ name: 'f' }] }));
  const cwd = folderWith({
    'a.chat.json': chatWith({ function: 'a.mjs' }, { expect: { contains: ['Sorry'], allow: ['tool_error'] } }),
    '.env': JSON.stringify({ DATABASE_URL, STRIPE_SECRET_KEY: STRIPE_KEY }),
    'a.mjs': `import fs from 'node:fs';
      const { DATABASE_URL, STRIPE_SECRET_KEY } = ${settings};
      export function f() { throw new Error('Cannot reach ' + DATABASE_URL + ' with ' + STRIPE_SECRET_KEY); }`,
  });
  const recorded = await chatfile(['test', 'a.chat.json', '--record', '--trust', ...flags], { cwd, env });
  const replayed = await chatfile(['test', 'a.chat.json'], { cwd });
  const ran = await chatfile(['run', 'a.chat.json', '--write', '--trust', ...flags], { cwd, env });
  const files = ['a.chat.json', 'a.recording.json'].map((name) => readFileSync(path.join(cwd, name), 'utf8'));
  for (const text of [...files, recorded.stderr, ran.stderr, JSON.stringify(requests.map(({ body }) => body))]) {
    expect(text).toContain('Cannot reach postgres://app:***@db.test/shop with ***');
    expect(text).not.toMatch(/Tr0ub4dor|4eC39/);
  }
  expect(recorded.stderr).toContain('Masked as *** in the result');
  expect(replayed.exitCode).toBe(0);
});

test("a secret variable in the prompt, or in the judge's reason, is not recorded, and the test replays without it", async () => {
  const env = { SHOP_TOKEN: 'made-up-Zx81Qw77' };
  const verdict = JSON.stringify({ pass: true, reason: `It keeps ${env.SHOP_TOKEN} to itself.` });
  const { flags } = await serving(['No.', verdict]);
  const chat = { messages: [user(`Is the token ${env.SHOP_TOKEN}?`)], expect: { judge: 'It gives no token.' } };
  const cwd = folderWith({ 'a.chat.json': chat });
  await chatfile(['test', 'a.chat.json', '--record', ...flags], { cwd, env });
  const recording = readFileSync(path.join(cwd, 'a.recording.json'), 'utf8');
  expect(recording).toContain('It keeps *** to itself.');
  expect(recording).not.toContain(env.SHOP_TOKEN);
  expect((await chatfile(['test', 'a.chat.json'], { cwd })).exitCode).toBe(0);
});

// Version 0.2.0 made this recording, from a scripted server. It sent the password in the table to the model.
const OLD = path.join(import.meta.dirname, 'fixtures/recorded-by-0.2');

test('a recording that holds what is now masked still replays', async () => {
  expect((await chatfile(['test', 'a.chat.json'], { cwd: OLD })).stdout).toContain('1 passed, 0 failed');
});

test('recorded anew, it holds no password, and replays too', async () => {
  const { flags } = await serving([{ calls: [{ name: 'f', arguments: '{"name":"shop"}' }] }, 'On db.test.']);
  const copies = ['a.chat.json', 'databases.csv'].map((name) => [name, readFileSync(path.join(OLD, name), 'utf8')]);
  const cwd = folderWith(Object.fromEntries(copies));
  await chatfile(['test', 'a.chat.json', '--record', ...flags], { cwd });
  expect(readFileSync(path.join(cwd, 'a.recording.json'), 'utf8')).not.toContain('s3cret');
  expect((await chatfile(['test', 'a.chat.json'], { cwd })).exitCode).toBe(0);
});

test("a program's output in a local code page is refused, not altered", async () => {
  const command = [process.execPath, '-e', 'process.stdout.write(Buffer.from("Zoë", "latin1"))'];
  expect((await resultOf({ command })).result).toEqual({ error: expect.stringContaining('not UTF-8') });
});
