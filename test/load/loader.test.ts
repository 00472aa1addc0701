import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { inSourceFile, joinedFile, withEdits } from '../../src/chat/joined';
import { withoutReferences } from '../../src/chat/references';
import { insertItems, setValue } from '../../src/json/edit';
import { toJson, toPlain } from '../../src/json/value';
import { ChatLoader } from '../../src/load/loader';
import { folderWith } from '../support/cli';
import { file, load, system, tool, user } from './support';

const SHARED = {
  'chats/a.chat.json': { extends: '../base/base.chat.json', messages: [user('Hi')], tools: [tool('b', 'Mine.')] },
  'base/base.chat.json': { model: 'm', messages: [system(file('../app/system.md'))], tools: file('../app/tools.json') },
  'app/system.md': 'Be brief.\n',
  'app/tools.json': [tool('a'), tool('b'), tool('c')],
};

describe('extends', () => {
  test('merges each key in its own way, through any number of bases', async () => {
    const { root, problems } = await load({
      'c.chat.json': {
        extends: 'b.chat.json',
        conversation: [user('3')],
        documents: ['c'],
        handlers: { y: { mock: [] } },
        rules: { two: 'off' },
        expect: { contains: 'c', not_contains: ['c'] },
        response_format: { type: 'text' },
        tools: null,
      },
      'b.chat.json': { extends: 'a.chat.json', messages: [user('2')], model: 'b', cases: [{ user: file('gone.md') }] },
      'a.chat.json': {
        messages: [user('1')],
        model: 'a',
        documents: ['a'],
        tools: [tool('x')],
        handlers: { x: { table: 'x.csv' }, y: { table: 'y.csv' } },
        rules: { one: 'off', two: 'error' },
        expect: { contains: 'a', not_contains: 'a', grounded: true },
        response_format: { type: 'json_schema', json_schema: {} },
      },
    });
    expect(problems).toEqual([]);
    expect(root).toEqual({
      conversation: [user('1'), user('2'), user('3')],
      model: 'b',
      documents: ['a', 'c'],
      tools: [tool('x')],
      handlers: { x: { table: 'x.csv' }, y: { mock: [] } },
      rules: { one: 'off', two: 'off' },
      expect: { contains: 'c', not_contains: ['a', 'c'], grounded: true },
      response_format: { type: 'text' },
    });
  });

  test('takes a bare list of messages as a base', async () => {
    const { root, placeOf } = await load({ 'a.chat.json': { extends: 'b.json' }, 'b.json': [user('1')] });
    expect([root, placeOf('/messages/0/role')]).toEqual([{ messages: [user('1')] }, 'b.json#/0/role']);
  });

  test('rewrites inherited paths to start from the chat, and starts programs where they are written', async () => {
    const { root } = await load({
      'a.chat.json': { extends: 'app/b.chat.json', handlers: { own: { command: ['./own'] } } },
      'app/b.chat.json': {
        template: 't.jinja#rag',
        tokenizer: 'hf:org/model',
        model: 'm.gguf',
        expect: { function: ['c.py#ok'] },
        variants: [{ template: 'mistral-v3', endpoint: 'embedded', model: 'm.gguf' }],
        handlers: {
          t: { table: '../t.csv' },
          f: { function: 'f.py#g' },
          c: { command: ['node', 'c.js'] },
          m: { mcp: { command: ['s'], cwd: 'server' } },
          n: { mcp: { command: ['s'] } },
        },
      },
    });
    expect(root).toEqual({
      template: 'app/t.jinja#rag',
      tokenizer: 'hf:org/model',
      model: 'm.gguf',
      expect: { function: ['app/c.py#ok'] },
      variants: [{ template: 'mistral-v3', endpoint: 'embedded', model: 'app/m.gguf' }],
      handlers: {
        t: { table: 't.csv' },
        f: { function: 'app/f.py#g', cwd: 'app' },
        c: { command: ['node', 'c.js'], cwd: 'app' },
        m: { mcp: { command: ['s'], cwd: 'app/server' } },
        n: { mcp: { command: ['s'], cwd: 'app' } },
        own: { command: ['./own'] },
      },
    });
  });
});

describe('$file', () => {
  test('stands for content, documents and tools, in variants and cases too', async () => {
    const { root, problems } = await load({
      'a.chat.json': {
        messages: [system(file('p.md')), user(file('data.json#/a~1b/0'))],
        documents: [file('p.md'), file('data.json#/docs')],
        tools: [tool('first'), file('app/all.json'), file('app/more.json#/0')],
        variants: [{ system: file('p.md'), tools: file('app/more.json') }],
        cases: [{ user: file('p.md'), turns: [{ user: file('p.md') }], documents: [file('p.md')] }],
      },
      'p.md': '\uFEFFOne\r\nTwo',
      'data.json': { 'a/b': ['Hi'], docs: [{ text: 'x' }, 'y'] },
      'app/all.json': [tool('a'), file('more.json')],
      'app/more.json': [tool('b')],
    });
    const text = 'One\nTwo';
    expect(problems).toEqual([]);
    expect(root).toEqual({
      messages: [system(text), user('Hi')],
      documents: [text, { text: 'x' }, 'y'],
      tools: ['first', 'a', 'b', 'b'].map((name) => tool(name)),
      variants: [{ system: text, tools: [tool('b')] }],
      cases: [{ user: text, turns: [{ user: text }], documents: [text] }],
    });
  });

  test('is data in results, arguments, replies, mocks and inside documents', async () => {
    const secret = file('secret.md');
    const chat = {
      messages: [
        { role: 'assistant', content: secret, tool_calls: [{ name: 'f', arguments: secret }] },
        { role: 'tool', content: secret },
        user([secret]),
      ],
      documents: [{ data: secret }, { ...secret, title: 'x' }],
      handlers: { f: { mock: [{ result: secret }] } },
    };
    const plain = await load({ 'a.chat.json': chat, 'secret.md': 'x' });
    expect([plain.root, plain.dependencies]).toEqual([chat, []]);
    const brought = await load({ 'a.chat.json': { documents: [file('d.json')] }, 'd.json': secret, 'secret.md': 'x' });
    expect([brought.root, brought.dependencies]).toEqual([{ documents: [secret] }, ['d.json']]);
  });

  test('an import names no file once it is written as a chat', async () => {
    const secret = file('secret.md');
    const imported = {
      extends: 'secret.md',
      messages: [user(secret)],
      documents: [secret],
      tools: [secret, tool('a')],
    };
    const chat = toPlain(withoutReferences(toJson({ ...imported, variants: [{ system: secret, tools: secret }] })));
    const { loaded, root, dependencies } = await load({ 'a.chat.json': chat, 'secret.md': 'x' });
    expect(dependencies).toEqual([]);
    expect(root.messages).toEqual([user('{"$file": "secret.md"}')]);
    expect(root.tools).toEqual([tool('a')]);
    expect(toPlain(loaded.chat.documents[0].value)).toEqual(secret);
  });
});

test.each([
  ['a missing base', { extends: 'gone.json' }, {}, 'missing a.chat.json:2'],
  ['a chat that extends itself', { extends: 'a.chat.json' }, {}, 'cycle a.chat.json:2'],
  ['a cycle', { extends: 'b.json' }, { 'b.json': { model: 'm', extends: 'a.chat.json' } }, 'cycle b.json:3'],
  ['a cycle of tools', { tools: file('b.json') }, { 'b.json': [file('b.json')] }, 'cycle b.json:3'],
  ['several bases', { extends: ['b.json'] }, {}, 'invalid a.chat.json:2'],
  ['a broken base', { extends: 'b.json' }, { 'b.json': '{"model": }' }, 'invalid a.chat.json:2'],
  ['an empty base', { extends: 'b.json' }, { 'b.json': '' }, 'invalid a.chat.json:2'],
  ['a folder', { extends: 'b' }, { 'b/x': '' }, 'unreadable a.chat.json:2'],
  ['a PDF', { documents: [file('b.pdf')] }, { 'b.pdf': '%PDF-1.4' }, 'invalid a.chat.json:4'],
  ['an RTF file', { documents: [file('b.rtf')] }, { 'b.rtf': '{\\rtf1 Hi}' }, 'invalid a.chat.json:4'],
  ['a hidden file', { documents: [file('.env')] }, { '.env': 'x' }, 'forbidden a.chat.json:4'],
  ['a file outside', { documents: [file('../x.md')] }, {}, 'forbidden a.chat.json:4'],
  ['a missing part', { tools: file('b.json#/x') }, { 'b.json': {} }, 'missing a.chat.json:3'],
  ['a part of a text', { documents: [file('b.md#/x')] }, { 'b.md': '' }, 'invalid a.chat.json:4'],
  ['tools that are no list', { tools: file('b.json') }, { 'b.json': { tools: [] } }, 'invalid a.chat.json:3'],
  ['a key beside $file', { tools: [{ $file: 'b.json', strict: true }] }, { 'b.json': [] }, 'invalid a.chat.json:4'],
])('%s is a problem at the line that names it', async (_, chat, others, expected) => {
  expect((await load({ 'a.chat.json': chat, ...others })).problems).toEqual([expected]);
});

test('a link is judged by where it leads, and is read once approved', async () => {
  const files = { 'a.chat.json': { documents: [file('link.md')] } };
  const folder = folderWith(files);
  symlinkSync(path.join(folderWith({ 'x.md': 'Outside' }), 'x.md'), path.join(folder, 'link.md'));
  expect((await load(files, { folder })).problems).toEqual(['forbidden a.chat.json:4']);
  expect((await load(files, { folder, approve: async () => true })).root).toEqual({ documents: ['Outside'] });
});

test('knows where each value is written, and the way back', async () => {
  const { loaded, folder, placeOf, dependencies } = await load(SHARED);
  expect(dependencies).toEqual(['base/base.chat.json', 'app/system.md', 'app/tools.json']);
  expect(['/model', '/messages/0/content', '/messages/1', '/tools/1/type', '/tools/2', '/seed'].map(placeOf)).toEqual([
    'base/base.chat.json#/model',
    'app/system.md#',
    'chats/a.chat.json#/messages/0',
    'chats/a.chat.json#/tools/0/type',
    'app/tools.json#/2',
    'chats/a.chat.json#/seed',
  ]);
  expect(loaded.pathOf(['messages', 0, 'content'])).toEqual(['messages', 1, 'content']);
  const tools = path.join(folder, 'app/tools.json');
  expect([1, 2].map((i) => loaded.pathOf([i, 'type'], tools))).toEqual([undefined, ['tools', 2, 'type']]);
});

test('edits made on the joined file land where each value is written', async () => {
  const { loaded } = await load(SHARED);
  const { json } = joinedFile(loaded);
  const edits = [
    ...setValue(json, ['tools', 2, 'function', 'name'], 'd'),
    ...insertItems(json, ['messages'], [user('First')], 1),
  ].map((edit) => inSourceFile(loaded, edit));
  expect(edits.map((edit) => path.basename(edit.file))).toEqual(['tools.json', 'a.chat.json']);
  const { chat } = withEdits(loaded, edits);
  expect(chat.tools.map(({ name }) => name)).toEqual(['a', 'b', 'd']);
  expect(chat.messages.map(({ content }) => content)).toEqual(['Be brief.\n', 'First', 'Hi']);
});

test('parses a shared file again only when its text has changed', async () => {
  const access = { loader: new ChatLoader(), folder: folderWith(SHARED) };
  const [first, second] = [await load(SHARED, access), await load(SHARED, access)];
  expect(second.loaded.sources[3]).toBe(first.loaded.sources[3]);
  const unsaved = await load(SHARED, { ...access, read: async () => '{"model": "typed"}' });
  expect(unsaved.root.model).toBe('typed');
});
