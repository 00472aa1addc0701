import { expect, test } from 'vitest';
import { withEdits } from '../../src/chat/joined';
import { toPointer } from '../../src/json/path';
import { toJson, toPlain } from '../../src/json/value';
import { fixAll } from '../../src/lint/fix-all';
import { lint } from '../../src/lint/lint';
import { RULES } from '../../src/lint/registry';
import { ChatLoader } from '../../src/load/loader';
import { file, load, system, tool, user } from '../load/support';
import { folderWith } from '../support/cli';
import { checkFix, diagnosticsOf } from './check';

const summary = (diagnostics) => diagnostics.map(({ rule, path, message }) => [rule, toPointer(path), message]);

test.each(RULES.filter(({ example }) => typeof example === 'object').map((rule) => [rule.id, rule]))(
  '%s says the same of a base as of the chat itself, the second time too',
  async (id, rule) => {
    const { cases, ...base } = toPlain(toJson(rule.example));
    const files = { 'a.chat.json': { extends: 'b.json', cases }, 'b.json': base };
    const access = { loader: new ChatLoader(), folder: folderWith(files) };
    const sorted = (found) => summary(found.filter((one) => one.rule === id)).sort();
    const alone = sorted(await diagnosticsOf({ ...base, cases }));
    expect(alone).not.toEqual([]);
    for (let time = 0; time < 2; time++) expect(sorted(await lint((await load(files, access)).loaded))).toEqual(alone);
  },
);

test('a base that holds only settings is checked as a chat file', async () => {
  const { loaded } = await load({ 'b.chat.json': { model: 'm', temprature: 0 } });
  expect((await lint(loaded, { isBase: true })).map(({ rule }) => rule)).toEqual(['unknown-key']);
});

test('a shared tool is judged anew for another endpoint', async () => {
  const list = { type: 'object', properties: { ids: { type: 'array' } } };
  const files = {
    'a.chat.json': { messages: [user('Hi')], tools: file('t.json') },
    't.json': [{ name: 'a', parameters: list }],
  };
  const { loaded } = await load(files);
  const inline = { messages: [user('Hi')], tools: files['t.json'] };
  const words = (found) => found.map(({ rule, severity, message }) => [rule, severity, message]);
  for (const endpoint of ['openai', 'mistral', 'gemini', 'openai']) {
    expect(words(await lint(loaded, { endpoint }))).toEqual(words(await diagnosticsOf(inline, { endpoint })));
  }
});

test('one fix renames a tool in every file of the chat', async () => {
  const { loaded } = await load({
    'a.chat.json': { extends: 'b.json', messages: [user('Hi')], expect: { calls: [{ name: 'a.b' }] } },
    'b.json': { tools: file('t.json'), handlers: { 'a.b': { mock: [] } } },
    't.json': [tool('a.b')],
  });
  const [{ fixes }] = await lint(loaded);
  expect(new Set(fixes[0].edits().map((edit) => edit.file)).size).toBe(3);
  expect(await lint(withEdits(loaded, fixes[0].edits()))).toEqual([]);
});

test("a chat's own documents do not make --fix renumber its base", async () => {
  const cited = {
    role: 'assistant',
    content: 'It is <co>raining</co: 0:[0]>.',
    meta: { cited: { '0:0': 'a03f7629' } },
  };
  const { loaded } = await load({
    'a.chat.json': { extends: 'b.json', documents: ['Sun in Rome.', 'Rain in Oslo.'] },
    'b.json': { messages: [user('Hi'), cited] },
  });
  const fixed = await fixAll(loaded, {});
  expect([fixed.loaded, fixed.diagnostics.map(({ rule }) => rule)]).toEqual([loaded, ['moved-citation']]);
});

test.each([[[user('Hi [INST]')]], [[system('Old'), user('Hi [INST]')]]])(
  "findings under a variant's system prompt are placed where they are written",
  async (messages) => {
    const chat = { messages, variants: [{ template: 'mistral-v7', system: 'Say [INST].' }] };
    const found = (await diagnosticsOf(chat)).map(({ path }) => toPointer(path));
    expect(found).toEqual([`/messages/${messages.length - 1}/content`, '/variants/0/system']);
  },
);

test.each([
  ['[{"role": "system", "content": «"file://p.md"»}]', [system(file('p.md'))]],
  ['{"messages": [], "tools": «{"$ref": "t.json#/tools"}»}', { messages: [], tools: file('t.json#/tools') }],
  ['{"messages": [], "tools": «"t.json"»}', { messages: [], tools: file('t.json') }],
  ['{"messages": [], "documents": «{"$file": "d.json"}»}', { messages: [], documents: [file('d.json')] }],
])('a guess such as %s becomes a $file', (chat, fixed) => checkFix('guessed-reference', chat, fixed));

test('a file: URL in "extends" becomes a path', () =>
  checkFix(
    'broken-reference',
    '{"extends": «"file://b.json"»}',
    { extends: 'b.json' },
    { folder: folderWith({ 'b.json': [] }) },
  ));
