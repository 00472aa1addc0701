import { describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { applyEdits } from '../../src/json/edit';
import * as changes from '../../src/view/changes';
import { followForm, openForm, saveForm } from '../../src/view/form';
import { citationsSettingOf, setCitations, setToolChoice, toolChoiceOf } from '../../src/view/settings';
import { assistant, call, calling, result, user } from '../support/chat';

const fileOf = (value) => readChatFile(typeof value === 'string' ? value : JSON.stringify(value, null, 2));
const after = (value, edit) => {
  const file = fileOf(value);
  return JSON.parse(applyEdits(file.json.text, edit(file)));
};

describe('turns', () => {
  const first = [user('a'), calling(call('1', 'f')), result('1', 'one'), assistant('<co>one</co: 0:[0]>')];
  const second = (group) => [
    user('b'),
    calling(call('2', 'f')),
    result('2', 'two'),
    assistant(`<co>two</co: ${group}:[0]>`),
  ];
  const both = [...first, ...second(1)];
  const on = (index, edit) => after(both, (file) => edit(file, file.chat.messages[index]));

  test('a question goes with its replies, and later citations keep their sources', () => {
    expect(on(0, changes.deleteTurn)).toEqual(second(0));
    expect(on(4, changes.deleteTurn)).toEqual(first);
  });

  test('a call goes with its result', () => {
    expect(on(1, changes.deleteTurn)).toEqual([user('a'), assistant('one'), ...second(0)]);
  });

  test('a fork keeps the results of its last turn', () => {
    expect(on(1, changes.cutAfter)).toEqual(first.slice(0, 3));
    expect(on(7, changes.cutAfter)).toEqual(both);
  });

  test('a result is kept as a mock, also in a bare list', () => {
    const { handlers } = after(first, (file) => changes.keepAsMock(file, file.chat.calls[0]));
    expect(handlers).toEqual({ f: { mock: [{ result: 'one' }] } });
  });
});

test('removing a document renumbers the citations of the others', () => {
  const chat = { documents: ['x', 'y'], messages: [assistant('<co>y</co: 0:[1]>')] };
  expect(after(chat, (file) => changes.deleteDocument(file, ['documents', '0']))).toEqual({
    documents: ['y'],
    messages: [assistant('<co>y</co: 0:[0]>')],
  });
});

test.each([
  ...['auto', 'none', 'required', 'tool:auto'].map((value) => [value, setToolChoice, toolChoiceOf]),
  ...['on', 'off', 'default'].map((value) => [value, setCitations, citationsSettingOf]),
])('the setting %s reads back', (value, set, read) => {
  for (const chat of [[], { messages: [], enable_citations: true, tool_choice: 'any' }]) {
    expect(read(fileOf(after(chat, (file) => set(file, value))).chat)).toBe(value);
  }
});

describe('a form', () => {
  const text = `{
  // Mine
  "documents": [{"id": "d", "data": {"text": "a\\r\\nb", "n": 12345678901234567890}}],
  "messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}, {"role": "tool", "content": {"n": 1.0}}]
}`;
  const file = fileOf(text);
  const save = (path, texts, now = file) => saveForm(now, openForm(file.chat, path), texts);

  test('shows strings as plain text, and the rest as JSON', () => {
    expect(openForm(file.chat, ['documents', 0]).fields).toEqual([
      { label: 'text', text: 'a\r\nb' },
      { label: 'n', text: '12345678901234567890' },
    ]);
  });

  test.each([
    [['documents', 0], ['a\nb', '12345678901234567890'], '', ''],
    [['documents', 0], ['"x"\ny', '12345678901234567890'], 'a\\r\\nb', '\\"x\\"\\ny'],
    [['messages', 0], ['Bye'], 'Hi', 'Bye'],
    [['messages', 1], ['{"n": 2.50}'], '1.0', '2.50'],
  ])('at %j writes only what changed', (path, texts, from, to) => {
    expect(applyEdits(text, save(path, texts).value)).toBe(text.replace(from, to));
  });

  test('refuses broken JSON, and a message that has changed meanwhile', () => {
    expect(save(['messages', 1], ['{"n":'])).toMatchObject({ kind: 'syntax', label: 'content' });
    expect(save(['messages', 0], ['Bye'], fileOf(text.replace('Hi', 'Ho')))).toMatchObject({ kind: 'changed' });
  });

  test('refuses an empty question', () => {
    expect(save(['messages', 0], [' \n'])).toMatchObject({ kind: 'empty' });
  });

  test('replaces a changed text once the user has been shown it', () => {
    const now = fileOf(text.replace('Hi', 'Ho'));
    const shown = followForm(now.chat, openForm(file.chat, ['messages', 0]));
    expect(shown.hasChanged).toBe(true);
    expect(applyEdits(now.json.text, saveForm(now, shown, ['Bye']).value)).toBe(text.replace('Hi', 'Bye'));
    expect(saveForm(now, shown, ['Hi']).value).toEqual([]);
  });

  /** A small letter is a question, and a capital an answer. */
  const chatOf = (letters) => ({ messages: [...letters].map((one) => (/[a-z]/.test(one) ? user : assistant)(one)) });

  test.each([
    ['aAbB', 2, ['bB'], 0],
    ['aAbB', 2, ['saAbBcC'], 3],
    ['aAbB', 2, ['bBcC'], 0],
    ['aAbB', 2, ['aAxB'], 2],
    ['aAbB', 2, ['aA'], null],
    ['aAbB', 2, ['aA', 'aAbB'], 2],
    ['aAbB', 2, ['aA', 'aAcC'], null],
    ['yAyB', 2, ['yB'], 0],
    ['yAyB', 0, ['yB'], null],
    ['yAyB', 2, ['yA'], null],
    ['yAy', 2, ['y'], 0],
    ['yA', 0, ['yAyA'], 0],
    ['aAyByC', 2, ['yByCdD'], 0],
  ])('in %s at %i is, after %j, at %j', (first, index, versions, expected) => {
    let form = openForm(fileOf(chatOf(first)).chat, ['messages', index]);
    for (const version of versions) form = followForm(fileOf(chatOf(version)).chat, form);
    expect(form.pointer).toBe(expected === null ? null : `/messages/${expected}`);
  });

  test('renumbers the citations in the typed text as the file did', () => {
    const turn = (id, group) => [
      user(id),
      calling(call(id, 'f')),
      result(id, id),
      assistant(`<co>${id}</co: ${group}:[0]>`),
    ];
    const form = openForm(fileOf({ messages: [...turn('a', 0), ...turn('b', 1)] }).chat, ['messages', 7]);
    const saved = after({ messages: turn('b', 0) }, (now) => saveForm(now, form, ['It is <co>b</co: 1:[0]>.']).value);
    expect(saved.messages[3].content).toBe('It is <co>b</co: 0:[0]>.');
  });

  test("marks an edited result as the user's own, once, and leaves one that is saved unchanged", () => {
    const edited = (chat, text) => after(chat, (now) => saveForm(now, openForm(now.chat, [2]), [text]).value);
    const chat = [user('a'), calling(call('1', 'f')), result('1', 'one')];
    expect(edited(chat, 'one')).toEqual(chat);
    expect(edited(edited(chat, 'two'), 'three')).toEqual([
      chat[0],
      { ...chat[1], meta: { answered: ['1'] } },
      result('1', 'three'),
    ]);
  });

  test('puts a new system prompt first', () => {
    expect(after([user('a')], (now) => saveForm(now, openForm(now.chat, []), ['Be\nbrief']).value)).toEqual([
      { role: 'system', content: 'Be\nbrief' },
      user('a'),
    ]);
  });
});
