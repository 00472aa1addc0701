import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, calling, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

const GOOD = '{"messages": [{"role": "user", "content": "你好"}]}';
const typed = (type) =>
  `{"messages": [], "tools": [{"name": "a", "description": "中", "parameters": {"type": "${type}"}}]}`;

async function check(files, ...args) {
  const cwd = folderWith(files);
  const result = await chatfile(['check', ...args], { cwd });
  const places = () => JSON.parse(result.stdout).map(({ file, line, rule }) => `${file}:${line} ${rule}`);
  return { ...result, cwd, places, read: (name) => readFileSync(path.join(cwd, name), 'utf8') };
}

test('prints JSON, and fails only on errors', async () => {
  const { stdout, exitCode } = await check({ 'a b.chat.json': `\uFEFF${typed('dict')}` }, 'a b.chat.json', '--json');
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toEqual([
    {
      file: 'a b.chat.json',
      line: 1,
      column: 85,
      endLine: 1,
      endColumn: 91,
      pointer: '/tools/0/parameters/type',
      rule: 'type-name',
      severity: 'error',
      message: '"dict" is not a JSON Schema type. Write "object".',
    },
  ]);
  expect(await check({ 'a.chat.json': GOOD }, '.', '--json')).toMatchObject({ stdout: '[]\n', exitCode: 0 });
  expect(await check({ 'a.chat.json': GOOD.replace('user', 'User') }, '.')).toMatchObject({ exitCode: 0 });
});

test('a code frame lines up under wide text, and shows neither keys nor escapes', async () => {
  const key = `sk-${'aB3d'.repeat(6)}`;
  const { stdout } = await check({ 'a.chat.json': `[{"role": "user", "content": "中\u009b ${key}"}]` }, '.');
  expect(stdout.split('\n').slice(1, 3)).toEqual([
    `   1 | [{"role": "user", "content": "中\\u{9b} ${'*'.repeat(27)}"}]`,
    `     | ${' '.repeat(39)}${'^'.repeat(27)}`,
  ]);
});

test('writes annotations for GitHub Actions', async () => {
  const { stdout } = await check({ 'a,b.chat.json': typed('100%') }, '.', '--format', 'github');
  expect(stdout).toMatch(
    /^::error file=a%2Cb.chat.json,line=1,col=85,endLine=1,endColumn=91,title=type-name::"100%25" .*\n$/,
  );
});

test('takes folders and globs, and passes over what is not ours', async () => {
  const files = {
    'x/a.chat.json': typed('dict'),
    'x/b.jsonl': typed('dict'),
    'x/log.jsonl': '{"at": 1}',
    'node_modules/c.chat.json': '{',
  };
  // A chat that asks no question comes last, since it may be another's base.
  expect((await check(files, '.', '--json')).places()).toEqual(['x/b.jsonl:1 type-name', 'x/a.chat.json:1 type-name']);
  expect((await check(files, '**/*.chat.json', '--json')).places()).toEqual(['x/a.chat.json:1 type-name']);
});

test('an unreadable file gives status 2, and the others are still checked', async () => {
  const { exitCode, stderr, places } = await check(
    { 'a.chat.json': Buffer.from([0x7b, 0xe9, 0x7d]), 'b.chat.json': '{' },
    '.',
    '--json',
  );
  expect([exitCode, places()]).toEqual([2, ['b.chat.json:1 invalid-json']]);
  expect(stderr).toContain('save it as UTF-8');
  expect((await check({ 'a.jsonl': '\n' }, 'a.jsonl')).stderr).toBe('a.jsonl holds no records.\n');
  expect((await check({}, 'gone.chat.json')).exitCode).toBe(2);
  expect((await check({ 'a.chat.json': GOOD }, '.', '--endpoint', 'nowhere')).exitCode).toBe(2);
});

test('reads the nearest chatfile.json, and says when it is wrong', async () => {
  const files = {
    'chatfile.json': { rules: { 'type-name': 'off' } },
    'x/a.chat.json': typed('dict'),
    'y/a.chat.json': typed('dict'),
  };
  expect((await check({ ...files, 'y/chatfile.json': {} }, '.', '--json')).places()).toEqual([
    'y/a.chat.json:1 type-name',
  ]);
  const { exitCode, stderr } = await check({ ...files, 'y/chatfile.json': { rules: { typename: 'off' } } }, '.');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('chatfile.json:3:17: There is no rule "typename"')]);
});

test('reports a data set by line, and fixes it leaving every other byte', async () => {
  const set = (type, parameters) =>
    `\uFEFF${GOOD}\r\n\r\n${typed(type)}\r\n{"cut": \r\n${typed('x').replace('{"type": "x"}', parameters)}\n\n`;
  const before = set('dict', '{"properties": {"a": {"required": true}}, "required": []}');
  expect((await check({ 'a.jsonl': before }, 'a.jsonl', '--json')).places()).toEqual([
    'a.jsonl:3 type-name',
    'a.jsonl:4 invalid-json',
    'a.jsonl:5 required-on-property',
  ]);
  const { places, read } = await check({ 'a.jsonl': before }, 'a.jsonl', '--json', '--fix');
  expect(places()).toEqual(['a.jsonl:4 invalid-json']);
  expect(read('a.jsonl')).toBe(set('object', '{"properties": {"a": {}}, "required": ["a"]}'));
});

test('--fix writes through a link, and leaves a sound file untouched', async () => {
  const cwd = folderWith({ 'real.json': typed('dict'), 'b.jsonl': GOOD });
  symlinkSync('real.json', path.join(cwd, 'a.chat.json'));
  const { ino } = statSync(path.join(cwd, 'b.jsonl'));
  expect(await chatfile(['check', 'a.chat.json', 'b.jsonl', '--fix'], { cwd })).toMatchObject({ exitCode: 0 });
  expect(readFileSync(path.join(cwd, 'real.json'), 'utf8')).toBe(typed('object'));
  expect(lstatSync(path.join(cwd, 'a.chat.json')).isSymbolicLink()).toBe(true);
  expect(statSync(path.join(cwd, 'b.jsonl')).ino).toBe(ino);
  expect(readdirSync(cwd)).toHaveLength(3);
});

test('--all-providers says which provider objects', async () => {
  const files = {
    'a.chat.json': [
      { ...user('a'), role: 'User' },
      { ...calling(call('1', 'a')), meta: {} },
    ],
  };
  const { stdout } = await check(files, '.', '--all-providers', '--json');
  expect(JSON.parse(stdout).map(({ rule, endpoint }) => [rule, endpoint])).toEqual([
    ['role-spelling', undefined],
    ['invalid-call-id', 'mistral'],
  ]);
  expect((await check(files, '.', '--all-providers')).stdout).toMatch(
    /openai-responses +1 warning\n +mistral +2 warnings\n/,
  );
});

test('a log of requests is checked line by line, with one note for each kind, and fixed in place', async () => {
  const request = (type) => ({
    model: 'gpt-5',
    input: 'Hi',
    tools: [{ type: 'function', name: 'a', description: 'A.', parameters: { type, properties: {} } }],
  });
  const log = (...types) => types.map((type) => `${JSON.stringify({ request: request(type) })}\n`).join('');
  const files = { 'log.jsonl': log('object', 'dict') };
  const checked = await check(files, '.', '--json');
  expect([checked.exitCode, ...checked.places()]).toEqual([1, 'log.jsonl:1 native-request', 'log.jsonl:2 type-name']);
  expect((await check(files, '.', '--fix')).read('log.jsonl')).toBe(log('object', 'object'));
});
