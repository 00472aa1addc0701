import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { citedHashes, citationsOf } from '../../src/citations/resolve';
import { applyEdits } from '../../src/json/edit';
import { ChatLoader } from '../../src/load/loader';
import { planMoves } from '../../src/moves/plan';
import { placeAfter } from '../../src/moves/relocation';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';
import { folderWith } from '../support/cli';

/** A folder in which things move as in the editor: first the edits, then the renames. */
function project(files, { allowed = false } = {}) {
  const root = folderWith(files);
  const at = (name) => path.join(root, name);
  const scopeOf = (file) => ({ folder: path.dirname(file), roots: [root] });
  const mayRead = async () => allowed;
  const text = (name) => readFileSync(at(name), 'utf8');
  let chats = Object.keys(files).flatMap((name) => (name.endsWith('.chat.json') ? at(name) : []));
  return {
    at,
    text,
    read: (name) => JSON.parse(text(name)),
    async move(names) {
      const moves = Object.entries(names).map(([from, to]) => ({ from: at(from), to: at(to) }));
      const workspace = {
        chats: chats.map((file) => ({ path: file, scope: scopeOf(file) })),
        texts: new Map(),
        mayRead,
      };
      const plan = await planMoves(moves, workspace);
      for (const file of plan) writeFileSync(file.path, applyEdits(file.text, file.edits));
      for (const { from, to } of moves) {
        mkdirSync(path.dirname(to), { recursive: true });
        renameSync(from, to);
      }
      chats = chats.map((file) => placeAfter(moves, file));
      return plan;
    },
    async citationStates(name) {
      const access = { scope: scopeOf(at(name)), approve: mayRead };
      const { chat, problems } = await new ChatLoader().load(at(name), text(name), access);
      expect(problems).toEqual([]);
      return citationsOf(chat).flatMap(({ targets }) => targets.map(({ state }) => state));
    },
  };
}

const PASSAGE = { title: 'Guide', text: 'Refunds take 5 days.', origin: 'guide.md#L2-L3' };

/** An answer as a run writes it, after the chat `before`. */
function citing(before) {
  const cited = Object.fromEntries(citedHashes(chatOf(before), [{ group: 0, item: 0 }]));
  return assistant('<co>5 days</co: 0:[0]>', { meta: { cited } });
}

const everyPath = (up, cwd) => ({
  extends: `${up}base.chat.json`,
  endpoint: 'embedded',
  model: `${up}m.gguf`,
  template: `${up}t.jinja#tool_use`,
  tokenizer: 'hf:org/model',
  messages: [{ role: 'system', content: { $file: `${up}prompt.md` } }],
  tools: { $file: `${up}app.json#/tools` },
  documents: [
    { origin: `${up}guide.md#L2` },
    { id: 'a', data: { origin: `${up}guide.md#page=3` } },
    { origin: 'Peru' },
  ],
  handlers: {
    a: { table: `${up}rows.csv` },
    b: { search: `${up}notes` },
    c: { function: `${up}tools.py#look`, ...cwd },
    d: { command: ['python', 'tools.py'], ...cwd },
    e: { mcp: { command: ['npx', 'server'], ...cwd } },
    f: { command: ['ls'], cwd: `${up}notes` },
    g: { table: 'missing.csv' },
  },
  variants: [{ name: 'v', system: { $file: `${up}prompt.md` }, template: `${up}t.jinja` }],
  cases: [
    {
      documents: [{ origin: `${up}guide.md#L1` }],
      turns: [{ user: 'Hi', expect: { function: [`${up}tools.py#ok`] } }],
    },
  ],
});
const NAMED = {
  ...Object.fromEntries(
    ['m.gguf', 't.jinja', 'prompt.md', 'guide.md', 'rows.csv', 'tools.py', 'notes/a.md'].map((name) => [name, 'x']),
  ),
  'base.chat.json': {},
  'app.json': { tools: [] },
};

describe('a chat that moves', () => {
  test('keeps every path, and has its old ones again when it moves back', async () => {
    const { move, read } = project({ ...NAMED, 'a.chat.json': everyPath('') });
    await move({ 'a.chat.json': 'sub/a.chat.json' });
    expect(read('sub/a.chat.json')).toEqual(everyPath('../', { cwd: '..' }));
    await move({ 'sub/a.chat.json': 'a.chat.json' });
    expect(read('a.chat.json')).toEqual(everyPath(''));
  });

  test('needs no edit within its folder, or with its folder', async () => {
    const files = Object.entries({ ...NAMED, 'a.chat.json': everyPath('') }).map(([name, text]) => [
      `one/${name}`,
      text,
    ]);
    const { move } = project(Object.fromEntries(files));
    expect(await move({ 'one/a.chat.json': 'one/b.chat.json' })).toEqual([]);
    expect(await move({ one: 'deep/two' })).toEqual([]);
  });

  test('starts a script that came along in the new folder', async () => {
    const handlers = { a: { command: ['python', 'tools.py', 'rows.csv'] }, b: { function: 'tools.py' } };
    const { move, read } = project({ ...NAMED, 'a.chat.json': { handlers } });
    await move({ 'a.chat.json': 'sub/a.chat.json', 'tools.py': 'sub/tools.py' });
    expect(read('sub/a.chat.json').handlers).toEqual({
      ...handlers,
      a: { command: ['python', 'tools.py', '../rows.csv'] },
    });
  });

  test('keeps comments, and is mended although it is half typed', async () => {
    const written = (up) => `{\r\n  // Ours\r\n  "extends": "${up}base.chat.json",\r\n  "messages": [{"role": `;
    const { move, text } = project({ ...NAMED, 'a.chat.json': written('') });
    await move({ 'a.chat.json': 'sub/a.chat.json' });
    expect(text('sub/a.chat.json')).toBe(written('../'));
  });

  test.each([
    ['a document', { documents: [PASSAGE], messages: [] }],
    ['a result', { messages: [calling(call('1', 'find')), result('1', [PASSAGE])] }],
    [
      'a result that is a string',
      { messages: [calling(call('1', 'find')), result('1', JSON.stringify([PASSAGE], null, 1))] },
    ],
  ])('keeps a citation of %s, and its link', async (_, before) => {
    const chat = { ...before, messages: [...before.messages, citing(before)] };
    const { move, text, citationStates } = project({ ...NAMED, 'a.chat.json': chat });
    await move({ 'a.chat.json': 'sub/a.chat.json' });
    expect(text('sub/a.chat.json')).toContain('"../guide.md#L2-L3');
    expect(await citationStates('sub/a.chat.json')).toEqual(['ok']);
  });

  test('still warns of a source that had changed', async () => {
    const chat = { documents: [{ ...PASSAGE, text: 'Never.' }], messages: [citing({ documents: [PASSAGE] })] };
    const { move, citationStates } = project({ ...NAMED, 'a.chat.json': chat });
    await move({ 'a.chat.json': 'sub/a.chat.json' });
    expect(await citationStates('sub/a.chat.json')).toEqual(['changed']);
  });
});

describe('a file that chats name', () => {
  test.each([
    'base.chat.json',
    'm.gguf',
    't.jinja',
    'prompt.md',
    'app.json',
    'guide.md',
    'rows.csv',
    'notes',
    'tools.py',
  ])('is followed: %s', async (name) => {
    const { move, read } = project({ ...NAMED, 'a.chat.json': everyPath('') });
    await move({ [name]: `new/${name}` });
    expect(read('a.chat.json')).toEqual(
      JSON.parse(JSON.stringify(everyPath('')).replaceAll(`"${name}`, `"new/${name}`)),
    );
  });

  test('is followed from a base of any name, and from shared JSON', async () => {
    const { move, read, citationStates } = project({
      ...NAMED,
      'a.chat.json': { extends: 'base.json', messages: [citing({ documents: [PASSAGE] })] },
      'b.chat.json': { tools: [{ $file: 'tools.json' }] },
      'base.json': { documents: [{ $file: 'docs.json#/all' }], tools: { $file: 'tools.json' } },
      'docs.json': { all: [PASSAGE] },
      'tools.json': [{ $file: './app.json#/tools' }],
    });
    await move({ 'guide.md': 'new.md', 'app.json': 'app/app.json' });
    expect(read('docs.json').all[0].origin).toBe('new.md#L2-L3');
    expect(read('tools.json')).toEqual([{ $file: './app/app.json#/tools' }]);
    expect(await citationStates('a.chat.json')).toEqual(['ok']);
  });

  test('is still what a mark with its old name cites', async () => {
    const chat = { documents: [PASSAGE], messages: [user('When?'), assistant('Refunds take 5 days [guide.md].')] };
    const { move, citationStates } = project({ ...NAMED, 'a.chat.json': chat });
    await move({ 'guide.md': 'new.md' });
    expect(await citationStates('a.chat.json')).toEqual(['ok']);
  });

  test('is not confused with a bare word of a command', async () => {
    const { move } = project({ ...NAMED, 'a.chat.json': { handlers: { a: { command: ['npm', 'run', 'notes'] } } } });
    expect(await move({ notes: 'old' })).toEqual([]);
  });

  test.each([
    [false, '.env', ['.env']],
    [true, 'env.txt', []],
  ])('is handed over from a hidden place only if that was allowed: %s', async (allowed, written, withheld) => {
    const { move, read } = project({ '.env': 'x', 'a.chat.json': [user({ $file: '.env' })] }, { allowed });
    expect(await move({ '.env': 'env.txt' })).toMatchObject([{ withheld }]);
    expect(read('a.chat.json')).toEqual([user({ $file: written })]);
  });
});
