import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { withRenumbering } from '../../src/citations/renumber';
import { citationsOf, citedHashes } from '../../src/citations/resolve';
import { addExcerpts, removeDocuments } from '../../src/documents/change';
import { fieldToSplit, splitDocument } from '../../src/documents/split';
import { applyEdits, insertItems, removeValue } from '../../src/json/edit';
import { toPlain } from '../../src/json/value';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const NEW = { title: 'New', text: 'new', origin: 'new.md#L1' };
const turn = (id, content) => [calling(call(id, 'f')), result(id, content)];

function edited(chat, edit) {
  const file = readChatFile(typeof chat === 'string' ? chat : JSON.stringify(chat, null, 2));
  return applyEdits(file.json.text, edit(file));
}

function lastMessage(chat, edit) {
  return JSON.parse(edited(chat, edit)).messages.at(-1);
}

const add = (file) => addExcerpts(file, [NEW]).edits;
const split = (file) => splitDocument(file, file.chat.documents[0], fieldToSplit(file, file.chat.documents[0]));

test('the first documents push every call up a group, in plans too, but not in code or user text', () => {
  const tag = (group) => `<co>"a"\n</co: ${group}:[0]>`;
  const messages = (group) => [
    user(tag(0)),
    ...turn('c', 'a'),
    assistant(`${tag(group)} \`<co>x</co: 0:[0]>\``, { tool_plan: tag(group) }),
  ];
  expect(JSON.parse(edited({ messages: messages(0) }, add))).toEqual({ messages: messages(1), documents: [NEW] });
  expect(JSON.parse(edited(messages(0), add))).toEqual({ messages: messages(1), documents: [NEW] });
});

test('keeps comments and exact numbers', () => {
  const text = '{\n  // why\n  "seed": 12345678901234567890,\n  "messages": [],\n}';
  expect(edited(text, add)).toContain(text.slice(0, -2));
});

test('a citation whose only source is removed keeps its text', () => {
  const chat = { documents: ['a', 'b'], messages: [assistant('<co>a</co: 0:[0]> <co>ab</co: 0:[0,1]>')] };
  expect(lastMessage(chat, (file) => removeDocuments(file, [0])).content).toBe('a <co>ab</co: 0:[0]>');
});

test('what pointed at nothing does not come to point at a new document', () => {
  const chat = { documents: ['a'], messages: [assistant('<co>x</co: 0:[1]>')] };
  expect(lastMessage(chat, add).content).toBe('<co>x</co: 0:[2]>');
});

test('a source that had changed is still marked as changed', () => {
  const chat = {
    messages: [...turn('c', 'a'), assistant('<co>a</co: 0:[0]>', { meta: { cited: { '0:0': '00000000' } } })],
  };
  expect(lastMessage(chat, add).meta.cited).toEqual({ '1:0': '00000000' });
});

test("renumbers Cohere's positional ids", () => {
  const citing = (id) => [{ start: 0, end: 1, text: 'b', sources: [{ type: 'document', id }] }];
  const chat = { documents: ['a', 'b'], messages: [assistant('b', { citations: citing('doc:1') })] };
  expect(lastMessage(chat, (file) => removeDocuments(file, [0])).citations).toEqual(citing('doc:0'));
});

test('after a split, a quotation cites its piece and a paraphrase cites them all', () => {
  const filler = 'Nothing happens in this sentence at all. '.repeat(45);
  const text = `The fee is 12 euros. ${filler}\n\n${filler}Returns take 30 days.`;
  const content = '<co>30 days</co: 0:[0]> <co>cheap</co: 0:[0]> <co>b</co: 0:[1]> <co>12 euros, 30 days</co: 0:[0]>';
  const after = JSON.parse(
    edited(
      { documents: [{ id: 'terms', data: { text, origin: 'a.md#L5-L7' } }, 'b'], messages: [assistant(content)] },
      split,
    ),
  );
  expect(after.documents.map((one) => one.id && `${one.id} ${one.data.origin}`)).toEqual([
    'terms-1 a.md#L5',
    'terms-2 a.md#L7',
    undefined,
  ]);
  expect(after.messages[0].content).toBe(
    '<co>30 days</co: 0:[1]> <co>cheap</co: 0:[0,1]> <co>b</co: 0:[2]> <co>12 euros, 30 days</co: 0:[0,1]>',
  );
});

test('after any addition or removal, each citation has the sources that it had, less those removed', () => {
  const changes = {
    add: (file) => add(file),
    insert: (file, n) => withRenumbering(file, insertItems(file.json, ['documents'], [NEW], n)),
    remove: (file, n) =>
      removeDocuments(
        file,
        [n, n + 1, n + 3].filter((i) => i < file.chat.documents.length),
      ),
    addCall: (file) => withRenumbering(file, insertItems(file.json, ['messages'], turn('new', 'new'), 0)),
    removeCall: (file) => withRenumbering(file, removeValue(file.json, ['messages', 0], 2)),
  };
  fc.assert(
    fc.property(
      fc.nat(5),
      fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 4 }),
      fc.constantFrom(...Object.keys(changes)),
      fc.nat(3),
      (count, picks, change, n) => {
        const documents = Array.from({ length: count }, (_, i) => `doc${i}`);
        const turns = [...turn('a', ['x0', 'x1']), ...turn('b', '["y0", "y1"]')];
        const groups = count > 0 ? [count, 2, 2] : [2, 2];
        const refs = picks.map(([g, i]) => ({ group: g % groups.length, item: i % groups[g % groups.length] }));
        const cited = toPlain(citedHashes(chatOf({ documents, messages: turns }), refs));
        const content = refs.map(({ group, item }) => `<co>x</co: ${group}:[${item}]>`).join(' ');
        const chat = { documents, messages: [...turns, assistant(content, { meta: { cited } })] };
        const text = edited(chat, (file) => changes[change](file, n));
        const targets = (one) =>
          citationsOf(chatOf(one)).map(({ targets: [{ state, source }] }) => [state, source.value]);
        expect(targets(text)).toEqual(targets(chat).filter(([, value]) => text.includes(value)));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
