import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exampleText } from '../../scripts/rule-pages';
import { readChatFile } from '../../src/chat/read';
import { fileSchema } from '../../src/chat/schema/file';
import { applyEdits } from '../../src/json/edit';
import { withValueAt } from '../../src/json/path';
import { printPretty } from '../../src/json/print';
import { toJson } from '../../src/json/value';
import { fixAll } from '../../src/lint/fix-all';
import { lint } from '../../src/lint/lint';
import { RULES } from '../../src/lint/registry';
import { standalone } from '../../src/load/loader';
import { BUILT_IN } from '../../src/profiles/profiles';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { folderWith, projectRoot } from '../support/cli';
import { checkFix, checkRule, diagnosticsOf } from './check';

const messages = [user('Hi')];
const summaryOf = async (chat, options) =>
  (await diagnosticsOf(chat, options)).map(({ severity, rule }) => `${severity} ${rule}`);

test.each([
  ['a bare list', messages],
  ["transformers' arguments", { conversation: messages, documents: [{ heading: 'a' }], tokenize: false, tools: null }],
  ['comments, a byte-order mark and trailing commas', '\uFEFF// note\r\n{"messages": [/* none */],}'],
  [
    "an SDK's nulls",
    [...messages, assistant('a', { tool_calls: null, refusal: null, function_call: null, audio: null })],
  ],
  ['calls with no ids', [...messages, calling({ function: { name: 'a' } }), { role: 'tool', content: [1] }]],
  ['images', [user([{ type: 'image_url', image_url: { url: `data:image/png;base64,AB/AIza${'aB3'.repeat(20)}` } }])]],
  ['keys that objects inherit', '{"messages": [], "extra_body": {"__proto__": {"a": 1}, "constructor": 1}}'],
  ['a placeholder for a key', [user('Use sk-xxxxxxxxxxxxxxxxxxxxxxxx, or Bearer YOUR_API_KEY_GOES_RIGHT_HERE')]],
  [
    'every handler and test key',
    {
      messages: [],
      tools: ['a', 'b', 'c', 'd', 'e', 'f', 'g'].map((name) => tool(name, { id: { type: 'string' } })),
      handlers: {
        a: { mock: [{ when: { id: '1' }, result: null }], timeout_ms: 5 },
        b: { table: 'package.json', select: ['s'], where: { c: 'id' } },
        c: { search: 'docs/', top: 3 },
        d: { command: ['x'] },
        e: { http: { url: 'http://a/{id}', method: 'post', headers: { Authorization: 'Bearer ${env:TOKEN}' } } },
        f: { mcp: { command: ['x'], env: { A: 'b' } } },
        '*': { function: 'src/handlers/function/host.py#names' },
      },
      expect: { calls: [{ name: 'a', arguments: {} }], contains: 'a', matches: ['(?i)a'], schema: {}, grounded: true },
      cases: [{ user: 'a' }, { name: 'none', user: 'b', expect: { calls: [] } }],
      variants: [{ name: 'v', endpoint: 'openai', tools: [tool('h')], handlers: { h: { mock: [] } } }],
    },
  ],
])('%s raise no alarm', async (_, chat) => expect(await summaryOf(chat)).toEqual([]));

test.each([
  ['a misspelt required key', [{ rol: 'user', content: 'a' }], ['error unknown-key']],
  ['each translated key', [{ 角色: '用户', 内容: 'a' }], ['error unknown-key', 'warning unknown-key']],
  ['misspelt content', [{ role: 'user', contnet: 'a' }], ['warning unknown-key']],
  ['misspelt messages', { mesages: messages }, ['error unknown-key']],
  ['a missing role', [{ content: 'a' }], ['error invalid-value']],
  ['a role of the wrong type', [{ role: 5, content: 'a' }], ['error role-spelling']],
  ['a null role', [{ role: null, content: 'a' }], ['error role-spelling']],
  ['an empty file', '', ['error invalid-json']],
  ["the grounding of Cohere's templates", { grounding: 'enabled', messages }, []],
  ['an empty object', {}, ['error invalid-value']],
  ['a bare number', '5', ['error invalid-value']],
  ['null', 'null', ['error invalid-value']],
  ['curly quotes', '{“messages”: [{“role”: “user”}]}', ['error invalid-json']],
  ['nesting without end', '['.repeat(50_000), ['error invalid-json']],
  ["another program's messages", { name: 'x', messages: [{ id: 1, from: 'a' }, { id: 2 }] }, ['info foreign-file']],
  ['a Discord export', { guild: {}, messages: [{ id: 1, author: 'a', content: 'b' }] }, ['info foreign-file']],
  ['a misspelt handler', { messages, tools: [tool('a')], handlers: { a: { mocks: [] } } }, ['warning unknown-key']],
  ['a misspelt expectation', { messages, expect: { contain: ['a'] } }, ['warning unknown-key']],
])('%s shows once', async (_, chat, expected) => expect(await summaryOf(chat)).toEqual(expected));

test.each([
  ['```json\n[]\n```', /code fence/],
  ['[] # note', /starts with \/\//],
  [[{ messages }, { messages }], /list of several chats/],
  [{ endpoint: 'ｍｉｓｔｒａｌ', messages }, /Did you mean "mistral"/],
])('the cause of %j is named', async (chat, cause) => expect((await diagnosticsOf(chat))[0].message).toMatch(cause));

describe('ranges and fixes', () => {
  test.each([
    ['invalid-json', '[{"role": "user" «"content"»: "a"}]', '[{"role": "user", "content": "a"}]'],
    ['invalid-value', { max_steps: '«5»', messages }, { max_steps: 5, messages }],
    ['invalid-value', { grounding: '«inlin»', messages }, { grounding: 'inline', messages }],
    ['unknown-key', { '«maxTokens»': 5, messages }, { max_tokens: 5, messages }],
    ['unknown-key', [{ role: 'user', '«内容»': 'a' }], [user('a')]],
    ['repeated-key', '{"seed": 1, «"seed"»: 2, "messages": []}', '{"seed": 2, "messages": []}'],
    ['role-spelling', [{ role: '«human»', content: 'a' }], [user('a')]],
    ['api-key', [user(`a\nMISTRAL_API_KEY=‹${'aB3d'.repeat(8)}›`)], [user('a\nMISTRAL_API_KEY=REDACTED')]],
    ['unknown-rule', { rules: { '«typename»': 'off' }, messages }, { rules: { 'type-name': 'off' }, messages }],
    [
      'unknown-tool',
      { messages, tools: [tool('weather')], handlers: { '«wether»': { mock: [] } } },
      { messages, tools: [tool('weather')], handlers: { weather: { mock: [] } } },
    ],
  ])('%s %j', (id, chat, fixed) => checkFix(id, chat, fixed));

  const bare = 'Zx8Kq2Lm9Np4Rs7Tv1Wy3Ab6Cd0Ef5Gh';
  test.each([
    [[user(`My key is ‹${bare}›.`)]],
    [[user(`密钥：‹${bare}›`)]],
    [[user(`co = cohere.ClientV2("‹${bare}iJ2kL3mN›")`)]],
    [{ endpoint: `‹${bare}›`, messages }],
    [[user(`a\n‹sk-ant-api03-${'Zx8Kq2L_m9Np4Rs7-'.repeat(3)}AA›`)]],
    [[user(`The id is ${bare}`)]],
    [{ model: 'mistral', id: bare, messages }],
    [[user(`The key is ${'0a1b'.repeat(8)}`)]],
    [[user('sk-learn-is-a-library-for-machine-learning')]],
  ])('api-key %j', (chat) => checkRule('api-key', chat));

  test('tests are checked', async () => {
    const cases = [{ name: 'a', user: 'x', expect: { matches: ['a', '«(»'] } }];
    await checkRule('invalid-pattern', { messages, cases });
    await checkRule('type-name', { messages, expect: { schema: { type: '«dict»' } } });
    await checkRule('unknown-tool', { messages, expect: { calls: [{ name: '«a»' }] } });
    await checkRule('empty-test', '{"messages": [], "cases": [«{"user": "a"}»]}');
    await checkRule('repeated-test-name', { messages, variants: [{ name: 'a' }, { name: '«a»' }] });
  });

  test("a message's key that the template reads is known, though an endpoint is named", async () => {
    const folder = folderWith({ 't.jinja': '{{ messages[0].thought }}{{ messages[0].content }}' });
    const chat = (key) => ({
      endpoint: 'openai',
      template: 't.jinja',
      messages: [{ role: 'user', content: 'a', [key]: 'b' }],
    });
    await checkRule('unknown-key', chat('thought'), { folder });
    await checkRule('unread-key', chat('thought'), { folder });
    await checkRule('unread-key', chat('«mood»'), { folder });
  });

  test('a key that the template reads is known', async () => {
    const folder = folderWith({ 't.jinja': '{{ persona }}{{ messages[0].content }}' });
    await checkRule('unread-key', { template: 't.jinja', persona: 'a', '«mood»': 'b', messages }, { folder });
    await checkRule('unknown-key', { template: 't.jinja', persona: 'a', mood: 'b', messages }, { folder });
  });
});

test("the file's rules beat the folder's, which beat the rule's own", async () => {
  const chat = { messages: [{ role: 'User', content: 'a' }], odd: 1 };
  const rules = toJson({ 'role-spelling': 'error', 'unknown-key': 'off' });
  expect(await summaryOf(chat, { rules })).toEqual(['error role-spelling']);
  expect(await summaryOf({ ...chat, rules: { 'role-spelling': 'hint' } }, { rules })).toEqual(['hint role-spelling']);
});

test('the schema documents every request key that a profile knows', () => {
  const { properties } = fileSchema().else;
  // These keep their settings in an object of their own, so their spellings are never top-level keys.
  const nests = (protocol) => ['gemini', 'bedrock', 'ollama'].includes(protocol);
  const keys = BUILT_IN.flatMap(({ protocol, settings }) =>
    nests(protocol) ? Object.keys(settings) : Object.entries(settings).flat(),
  );
  expect(keys.filter((key) => !properties[key]?.description)).toEqual([]);
});

test('whatever is put wherever, no rule or fix throws, and fixing ends with nothing safe left', () => {
  const rich = {
    messages: [user('a'), calling(call('1', 'a', '{"b": 1}')), result('1', [1])],
    tools: [tool('a', { b: { type: 'str' } })],
  };
  const seeds = [JSON.stringify(rich), ...RULES.map(exampleText).filter((text) => text.length < 2000)];
  const words = [
    'type',
    'required',
    'properties',
    'items',
    'enum',
    '$ref',
    'name',
    'function',
    'role',
    'id',
    '__proto__',
    'str',
    'tool',
    '#',
    '',
  ];
  const odd = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, true, false, 0, -1.5, ...words),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...words), tie('value'), { maxKeys: 3 }),
    ),
  })).value;
  const pathsIn = (value, path = []) =>
    value instanceof Map || Array.isArray(value)
      ? [path, ...[...value.entries()].flatMap(([key, one]) => pathsIn(one, [...path, key]))]
      : [path];
  const endpoints = fc.constantFrom(undefined, ...BUILT_IN.map(({ name }) => name));
  const holds = async (seed, changes, endpoint, isVariant) => {
    const value = changes.reduce(
      (root, [n, one]) => withValueAt(root, pathsIn(root)[n % pathsIn(root).length], toJson(one)),
      readChatFile(seed).json.value,
    );
    const inVariant = { messages: [{ role: 'user', content: '?' }], variants: [value] };
    const file = readChatFile(printPretty(isVariant ? inVariant : value));
    for (const { start, end, fixes } of await lint(standalone(file), { endpoint })) {
      expect(start <= end && end <= file.json.text.length).toBe(true);
      for (const fix of fixes) expect(readChatFile(applyEdits(file.json.text, fix.edits())).json.problems).toEqual([]);
    }
    const left = (await fixAll(standalone(file), { endpoint })).diagnostics.filter(({ fixes }) =>
      fixes.some(({ safe }) => safe),
    );
    expect(left.map(({ rule }) => rule)).toEqual([]);
  };
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(999)), odd), { maxLength: 2 });
  return fc.assert(fc.asyncProperty(fc.constantFrom(...seeds), changes, endpoints, fc.boolean(), holds), {
    seed: 1,
    numRuns: 1500,
  });
});

test('the example in docs/file-format.md is sound', async () => {
  const [, example] = /```json\n([^`]*)```/.exec(readFileSync(path.join(projectRoot, 'docs/file-format.md'), 'utf8'));
  expect(await summaryOf(example)).toEqual([]);
});
