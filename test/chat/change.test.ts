import { expect, test } from 'vitest';
import { applyChange, shifted, shiftOfConversation, stepsForChanges } from '../../src/chat/change';
import { afterSteps } from '../../src/chat/edit';
import { rawMessages, readChatFile } from '../../src/chat/read';
import { toJsonObject } from '../../src/json/value';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const system = { role: 'system', content: 'S' };
const asked = [user('A'), assistant('B'), user('C')];
const answer = { type: 'insert', index: 3, message: toJsonObject(assistant('!')) };

test.each([
  ['nothing', asked, 'ABC!'],
  ['a system message', [system, ...asked], 'SABC!'],
  ['the next question', [...asked, user('D')], 'ABC!D'],
  ['the same question again', [...asked, user('C')], 'ABC!C'],
  ['a note in meta', [user('A'), { ...assistant('B'), meta: { note: 1 } }, user('C')], 'ABC!'],
])('an answer follows its question when the user has typed %s', (_, messages, expected) => {
  const file = readChatFile(JSON.stringify({ seed: 1, messages }));
  const shift = shiftOfConversation(file.chat, chatOf(asked), [answer]);
  const { chat } = afterSteps(file, stepsForChanges(shifted([answer], shift)));
  expect(chat.messages.map(({ content }) => content).join('')).toBe(expected);
});

test.each([
  ['another question', { messages: [user('A'), assistant('B'), user('c')] }],
  ['another earlier turn', { messages: [user('a'), assistant('B'), user('C')] }],
  ['fewer turns', { messages: [user('C')] }],
  ['no messages', { messages: [] }],
  ['an answer already', { messages: [...asked, assistant('?')] }],
  ['other documents', { messages: asked, documents: ['New'] }],
])('an answer does not belong in a chat with %s', (_, root) => {
  const citing = { ...answer, message: toJsonObject(assistant('<co>Yes</co: 0:[0]>')) };
  expect(shiftOfConversation(readChatFile(JSON.stringify(root)).chat, chatOf(asked), [citing])).toBeUndefined();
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
  expect(shiftOfConversation(chatOf(messages), chatOf([user('A'), paying]), [mark]) !== undefined).toBe(mayStart);
});

test('changes that share a step give the same messages as one at a time', () => {
  const file = readChatFile(JSON.stringify([user('A'), calling(call('', 'pay'), call('', 'pay'))], null, 2));
  const insert = (index, message) => ({ type: 'insert', index, message: toJsonObject(message) });
  const changes = [
    { type: 'set', index: 1, path: ['tool_calls', 0, 'id'], value: 'a' },
    { type: 'set', index: 1, path: ['tool_calls', 1, 'id'], value: 'b' },
    insert(2, result('b', 'Second')),
    insert(2, result('a', 'First')),
    insert(4, calling(call('c', 'pay'))),
    { type: 'set', index: 4, path: ['meta', 'started'], value: ['c'] },
  ];
  const steps = stepsForChanges(changes);
  expect(steps).toHaveLength(2);
  expect(rawMessages(afterSteps(file, steps).chat)).toEqual(rawMessages(changes.reduce(applyChange, file.chat)));
});
