import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/json/edit';
import { printJson } from '../../src/json/print';
import { ChatLoader } from '../../src/load/loader';
import { createAnalysis } from '../../src/view/analysis';
import { tool, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { writeFiles } from '../support/files';
import { sharedProject } from '../support/shared-chats';

/** The analysis service on a folder, with the editor's side played here. */
function project(files = sharedProject()) {
  const root = folderWith(files);
  const fileOf = (name) => path.join(root, name);
  const closed = (name) => ({ path: fileOf(name), scope: { folder: path.dirname(fileOf(name)), roots: [root] } });
  const watched = new Map();
  const api = createAnalysis({
    mayRead: async () => false,
    watch: (_, reader, list) => watched.set(reader, list.map((file) => path.relative(root, file)).sort()),
    listChats: async () =>
      Object.keys(files)
        .filter((name) => name.endsWith('.chat.json'))
        .map(closed),
  });
  const read = (name) => readFileSync(fileOf(name), 'utf8');
  const open = (name, more = {}) => ({ uri: name, ...closed(name), text: read(name), ...more });
  const at = (name, text) => [open(name), read(name).indexOf(text) + 1];
  const nameOf = (span, own) => (span.elsewhere ? path.relative(root, span.elsewhere.file) : own);
  const apply = (own, edits) => {
    for (const name of new Set(edits.map((edit) => nameOf(edit, own)))) {
      const here = edits.filter((edit) => nameOf(edit, own) === name);
      writeFiles(root, { [name]: applyEdits(read(name), here) });
    }
  };
  const meaning = async (name) => {
    const { chat, problems } = await new ChatLoader().load(fileOf(name), read(name), closed(name));
    expect(problems).toEqual([]);
    return JSON.parse(printJson(chat.root));
  };
  return { api, root, fileOf, read, open, at, nameOf, apply, meaning, watched };
}

const PAID = 'chats/paid.chat.json';
const ASK = 'chats/ask.chat.json';
const BASE = 'chats/base.chat.json';
const rulesIn = async (api, snapshot) => (await api.check(snapshot)).markers.map(({ rule }) => rule);
const withoutEndpoint = (more) => {
  const files = sharedProject(more);
  delete files[BASE].endpoint;
  return files;
};

describe('findings', () => {
  test('lie in the file that holds the value, unsaved or not, and are mended there', async () => {
    const { api, open, read, fileOf, nameOf } = project(withoutEndpoint());
    expect(await rulesIn(api, open(PAID))).toEqual([]);
    const faulty = read('app/tools.json').replace('"string"', '"str"');
    const snapshot = open(PAID, { revision: 1, unsaved: new Map([[fileOf('app/tools.json'), faulty]]) });
    const [marker] = (await api.check(snapshot)).markers;
    expect([marker.rule, nameOf(marker)]).toEqual(['type-name', 'app/tools.json']);
    const [fix] = await api.quickFixes(snapshot, marker);
    expect(applyEdits(faulty, fix.edits)).toBe(read('app/tools.json'));
  });

  test('ask less of a base than of a chat that nothing extends', async () => {
    const base = { endpoint: 'mistral', tools: [tool('f')] };
    const { api, open } = project({
      'a.chat.json': base,
      'b.chat.json': base,
      'c.chat.json': { extends: 'a.chat.json' },
    });
    expect(await rulesIn(api, open('a.chat.json'))).toEqual([]);
    expect(await rulesIn(api, open('b.chat.json'))).toEqual(['invalid-value']);
  });

  test('a missing file is watched, and one that needs approval is neither watched nor linked', async () => {
    const chat = {
      extends: 'gone.chat.json',
      messages: [user({ $file: '.env' })],
      handlers: { f: { table: 't.csv' } },
    };
    const { api, open, watched } = project({ 'a.chat.json': chat, '.env': 'KEY=1' });
    const { markers } = await api.check(open('a.chat.json'));
    expect(watched.get('loader')).toEqual(['gone.chat.json', 't.csv']);
    expect(await api.links(open('a.chat.json'))).toEqual([]);
    expect(await api.quickFixes(open('a.chat.json'), markers[1])).toMatchObject([
      { title: 'Allow reading this file…' },
    ]);
  });
});

describe('completion', () => {
  test.each([
    ['{"extends": "|"}', ['ask.chat.json', 'base.chat.json', 'paid.chat.json'], '"ask.chat.json"'],
    ['{"tools": {"$file": "../|"}}', ['app', 'chats'], '"../app/"'],
    ['{"tools": {"$file": "../c|s/tools.json"}}', ['app', 'chats'], '"../app/tools.json"'],
    ['{"cases": [{"system": {"$file": "../app/sy|', ['system.md', 'tools.json'], '"../app/system.md'],
    ['{"tools": {"$file": "../app/tools.json#/|"}}', ['tools'], 'tools.json#/tools"'],
    ['{"extends": "base.chat.json", "handlers": {|}}', ['lookup', '*'], '{"lookup": }'],
    ['{"extends": "base.chat.json", "expect": {"calls": [{"name": "lookup", "arguments": {|}}]}}', ['id'], '{"id": }'],
  ])('at %s', async (marked, labels, afterwards) => {
    const { api, open } = project(sharedProject({ '.env': '' }));
    const text = marked.replace('|', '');
    const { own } = await api.completions(open(ASK, { text }), marked.indexOf('|'));
    expect(own.map(({ label }) => label)).toEqual(labels);
    expect(applyEdits(text, [own[0]])).toContain(afterwards);
  });

  test('lists no folder outside the workspace', async () => {
    const { api, open } = project();
    expect((await api.completions(open(ASK, { text: '{"extends": "../../"}' }), 19)).own).toEqual([]);
  });
});

describe('navigation', () => {
  test('leads from a path to its file and part, and from a call or a citation to what is inherited', async () => {
    const { api, open, at, nameOf, fileOf } = project();
    expect((await api.links(open(BASE))).map(({ file, at }) => [file, at?.line])).toEqual([
      [fileOf('app/system.md'), undefined],
      [fileOf('app/tools.json'), 2],
    ]);
    expect((await api.symbol(...at(PAID, '"lookup"'))).definitions.map(nameOf)).toEqual(['app/tools.json']);
    const { verdict, sources } = await api.citation(...at(PAID, '5 days'));
    expect([verdict.support, nameOf(sources[0].range)]).toEqual(['supported', BASE]);
  });

  test.each([PAID, BASE])('renames a tool from %s in every chat that shares it, and in no other', async (from) => {
    const stranger = { tools: [tool('lookup')], messages: [user('?')] };
    const overriding = { extends: 'base.chat.json', ...stranger };
    const files = sharedProject({ 'other.chat.json': stranger, 'chats/own.chat.json': overriding });
    const { api, at, apply, read } = project(files);
    apply(from, (await api.rename(...at(from, '"lookup"'), 'find')).value);
    expect(Object.keys(files).filter((name) => read(name).includes('"lookup"'))).toEqual(['other.chat.json']);
    expect(Object.keys(files).filter((name) => read(name).includes('"find"'))).toHaveLength(5);
  });

  test.each([
    [{ extends: 'base.chat.json', tools: [tool('find')] }, /in use in x\.chat\.json/],
    ['{"extends": "base.chat.json" "messages": []}', /Mend the JSON in x\.chat\.json/],
  ])('refuses a rename that another chat could not take', async (chat, message) => {
    const { api, at } = project(sharedProject({ 'chats/x.chat.json': chat }));
    expect((await api.rename(...at(PAID, '"lookup"'), 'find')).message).toMatch(message);
  });
});

describe('Extract to a Shared File', () => {
  const CHAT = `{
  "model": "m", // Pinned.
  "messages": [
    { "role": "system", "content": "Be\\nbrief." },
    { "role": "user", "content": "Two\\r\\nlines" }
  ],
  "documents": [{ "title": "Price list", "n": 1.50, "origin": "a.md#L1" }],
  "tools": [
    // The only one.
    { "name": "f" }
  ],
  "expect": { "contains": "x" }
}`;

  test.each([
    ['"system"', 'content', 'system.md', 'Be\nbrief.'],
    ['Two', 'content', 'user.json', '"Two\\r\\nlines"\n'],
    ['Price', 'document', 'Price-list.json', '1.50'],
    ['"f"', 'tool', 'f.json', '{ "name": "f" }\n'],
    ['"f"', 'tools', 'tools.json', '[\n  // The only one.\n  { "name": "f" }\n]\n'],
    ['"model"', 'setup', 'base.chat.json', '// Pinned.'],
  ])('at %s moves the %s, and the chat means the same', async (text, kind, name, holds) => {
    const { api, root, at, apply, meaning, read } = project({ 'a.chat.json': CHAT });
    const before = await meaning('a.chat.json');
    const [snapshot, offset] = at('a.chat.json', text);
    const what = (await api.extractables(snapshot, offset)).find((one) => one.kind === kind);
    expect(what.name).toBe(name);
    const { value } = await api.extract(snapshot, what, name);
    expect(value.text).toContain(holds);
    writeFiles(root, { [name]: value.text });
    apply('a.chat.json', value.edits);
    expect(read('a.chat.json')).toContain(`"${name}"`);
    expect(await meaning('a.chat.json')).toEqual(before);
  });

  test.each([
    ['"f"', 'f.txt', /end in \.json/],
    ['Price', 'sub/d.json', /own folder/],
    ['"system"', 'a#b.md', /without a "#"/],
  ])('at %s refuses the name %s', async (text, name, message) => {
    const { api, at } = project({ 'a.chat.json': CHAT });
    const [snapshot, offset] = at('a.chat.json', text);
    const [what] = await api.extractables(snapshot, offset);
    expect((await api.extract(snapshot, what, name)).message).toMatch(message);
  });
});

describe('views', () => {
  test('a page marks what is shared, and maps its rows to the own text', async () => {
    const { api, open, read, nameOf } = project();
    await api.wantRows(1, { documents: [[0, 9]], turns: [[0, 9]] });
    const { rows, summary } = await api.updatePage(1, open(PAID));
    expect(rows.turns.map(([, turn]) => [turn.shared?.file, turn.isInherited])).toEqual([
      ['system.md', true],
      ...Array(3).fill([undefined, false]),
    ]);
    expect([rows.documents[0][1].shared.file, summary.tools[0].shared.file]).toEqual(['base.chat.json', 'tools.json']);
    expect(nameOf(await api.rangeAt(1, rows.turns[0][1].shared.pointer))).toBe('app/system.md');
    expect((await api.rowAt(1, read(PAID).indexOf('Has T1'))).place).toEqual({ list: 'turns', row: 1 });
  });

  test('a page keeps its rows while a base is half typed, and says why', async () => {
    const { api, open, fileOf } = project();
    await api.updatePage(1, open(PAID));
    const update = await api.updatePage(
      1,
      open(PAID, { revision: 1, unsaved: new Map([[fileOf(BASE), '{"model": ']]) }),
    );
    expect(update).toEqual({
      problem: expect.objectContaining({ line: 2, message: expect.stringMatching(/base.chat.json:1/) }),
    });
  });

  test('a click in the prompt finds its line of a shared text, and inherited tokens count at "extends"', async () => {
    const files = withoutEndpoint();
    files[BASE].template = 'mistral-v13';
    const { api, open, read, nameOf } = project(files);
    await api.renderPrompt({ ...open(ASK), servers: new Map() });
    const { text } = await api.promptContents(ASK);
    const span = await api.promptSourceAt(ASK, text.indexOf('cite your'));
    expect([nameOf(span), span.elsewhere.from.line]).toEqual(['app/system.md', 2]);
    expect(nameOf(await api.promptSourceAt(ASK, text.indexOf('The lookup tool')))).toBe('app/tools.json');
    const hints = await api.tokenHints(ASK, { start: 0, end: Infinity });
    expect(
      hints.map(({ offset }) =>
        read(ASK)
          .slice(offset, offset + 5)
          .trim(),
      ),
    ).toEqual(['"base', '{']);
    const { ranges } = await api.promptPlacesOf(ASK, read(ASK).indexOf('T2'));
    expect(ranges.map(({ start, end }) => text.slice(start, end))).toEqual(['And T2?']);
  });
});
