import { expect, test } from 'vitest';
import { editsForChange } from '../../src/chat/change';
import { readChatFile } from '../../src/chat/read';
import { applyEdits } from '../../src/json/edit';
import { toJsonObject } from '../../src/json/value';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const system = { role: 'system', content: 'S' };
const basis = chatOf([user('A'), assistant('B'), user('C')]);
const answer = { type: 'insert', index: 3, message: toJsonObject(assistant('!')) };

test.each([
  ['nothing', [user('A'), assistant('B'), user('C')], 'ABC!'],
  ['a message above', [system, user('A'), assistant('B'), user('C')], 'SABC!'],
  ['the next question', [user('A'), assistant('B'), user('C'), user('D')], 'ABC!D'],
  ['the same question again', [user('A'), assistant('B'), user('C'), user('C')], 'ABC!C'],
  ['a mended question', [user('A'), assistant('B'), user('c')], 'ABc!'],
  ['over the first turn', [user('C')], 'C!'],
  ['over everything', [], '!'],
])('an answer follows its question when the user has typed %s', (_, messages, expected) => {
  const file = readChatFile(JSON.stringify(messages));
  const text = applyEdits(file.json.text, editsForChange(file, basis, answer));
  expect(
    JSON.parse(text)
      .map(({ content }) => content)
      .join(''),
  ).toBe(expected);
});

const paying = calling(call('a', 'pay'));

test.each([
  ['is where it was', [user('A'), paying], true],
  ['has moved', [system, user('A'), paying], true],
  ['is gone', [user('A')], false],
  ['has given way to another', [user('A'), calling(call('b', 'pay'))], false],
  ['was started by another run', [user('A'), { ...paying, meta: { started: ['a'] } }], false],
  ['has been answered', [user('A'), paying, result('a', 'Paid')], false],
])('a call that %s may start: %#', (_, messages, mayStart) => {
  const mark = { type: 'set', index: 1, path: ['meta', 'started'], value: ['a'] };
  const edits = editsForChange(readChatFile(JSON.stringify(messages)), chatOf([user('A'), paying]), mark);
  expect(edits.length > 0).toBe(mayStart);
});
