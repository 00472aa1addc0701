import path from 'node:path';
import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { editsToAddTools } from '../../src/handlers/mcp/add-tools';
import { importServer } from '../../src/handlers/mcp/config';
import { applyEdits } from '../../src/json/edit';
import { toJson, toPlain } from '../../src/json/value';
import { tool } from '../support/chat';

const workspace = path.resolve('/project');
const imported = (entry, folder = '.') => importServer('shop', toJson(entry), workspace, path.join(workspace, folder));

test.each([
  [
    { command: 'npx', args: ['-y', 'files', '${workspaceFolder}/docs'] },
    '.',
    { command: ['npx', '-y', 'files', './docs'] },
    {},
  ],
  [{ command: 'node', args: ['server.js'] }, 'chats', { command: ['node', 'server.js'], cwd: '..' }, {}],
  [
    { command: 'a', args: ['${workspaceFolder}'], cwd: '${workspaceFolder}/b' },
    '.',
    { command: ['a', '..'], cwd: 'b' },
    {},
  ],
  [
    { command: 'a', env: { PORT: 80, SHOP_TOKEN: 'literal', DB: '${input:db-url}', HOME: '${env:HOME}', GONE: null } },
    '.',
    { command: ['a'], env: { PORT: '80', SHOP_TOKEN: '${env:SHOP_TOKEN}', DB: '${env:DB_URL}', HOME: '${env:HOME}' } },
    { SHOP_TOKEN: 'literal', DB_URL: undefined },
  ],
  [
    { type: 'http', url: 'https://shop.test/mcp', headers: { Authorization: 'Bearer literal' } },
    '.',
    { url: 'https://shop.test/mcp', headers: { Authorization: '${env:SHOP_AUTHORIZATION}' } },
    { SHOP_AUTHORIZATION: 'Bearer literal' },
  ],
  [
    {
      command: 'a',
      args: ['postgres://app:s3cret@db', '--api-key', 'one1', '--token=two2', '--port', '80', '--no-password', '-v'],
      env: { DATABASE_URL: 'mysql://app:s3cret@db' },
    },
    '.',
    {
      command: [
        'a',
        '${env:SHOP_ARGUMENT_1}',
        '--api-key',
        '${env:SHOP_API_KEY}',
        '--token=${env:SHOP_TOKEN}',
        '--port',
        '80',
        '--no-password',
        '-v',
      ],
      env: { DATABASE_URL: '${env:DATABASE_URL}' },
    },
    {
      SHOP_ARGUMENT_1: 'postgres://app:s3cret@db',
      SHOP_API_KEY: 'one1',
      SHOP_TOKEN: 'two2',
      DATABASE_URL: 'mysql://app:s3cret@db',
    },
  ],
  [
    { url: 'https://shop.test/mcp?v=2&apiKey=a%2Fb1' },
    '.',
    { url: 'https://shop.test/mcp?v=2&apiKey=${env:SHOP_APIKEY}' },
    { SHOP_APIKEY: 'a/b1' },
  ],
])('%j becomes a handler for a chat in %s', (entry, folder, mcp, variables) => {
  const server = imported(entry, folder).value;
  expect(toPlain(server.spec)).toEqual({ mcp });
  expect(Object.fromEntries(server.variables)).toStrictEqual(variables);
});

test.each([
  [{ type: 'sse', url: 'https://shop.test/sse' }, 'SSE'],
  [{ command: 'a', envFile: '.env' }, 'envFile'],
  [{ command: '${config:python}' }, '${config:python}'],
])('%j is refused by name', (entry, words) => {
  expect(imported(entry).message).toContain(words);
});

const spec = { mcp: { command: ['server'] } };
const mock = { mock: [{ result: 1 }] };
const [a, b] = [tool('a', { n: {} }), tool('b')];

test.each([
  ['a bare list', [], { tools: [a, b], handlers: { '*': spec } }],
  [
    'a tool with no handler',
    { messages: [], tools: [tool('own')] },
    { tools: [tool('own'), a, b], handlers: { a: spec, b: spec } },
  ],
  [
    'another *',
    { messages: [], handlers: { '*': mock } },
    { tools: [a, b], handlers: { '*': mock, a: spec, b: spec } },
  ],
  [
    'a second import',
    { messages: [], tools: [tool('a')], handlers: { '*': spec, a: mock } },
    { tools: [a, b], handlers: { '*': spec, a: mock } },
  ],
])('tools are added to %s', (_, before, after) => {
  const text = JSON.stringify(before);
  const edits = editsToAddTools(readChatFile(text), toJson([a, b]), toJson(spec));
  expect(JSON.parse(applyEdits(text, edits))).toEqual({ messages: [], ...after });
});
