import { expect, test } from 'vitest';
import { pendingCalls } from '../../src/chat/progress';
import { readChatFile } from '../../src/chat/read';
import { whyNotAChat } from '../../src/chat/usable';
import { printJson } from '../../src/json/print';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

test.each([
  [[user('a')], [0]],
  [{ conversation: [user('a')] }, ['conversation', 0]],
  [{ messages: [{ role: ' User', content: 'a' }] }, ['messages', 0]],
])('finds the messages of %j', (file, path) => {
  expect(chatOf(file).messages).toMatchObject([{ role: 'user', path }]);
});

test.each([
  ['any', { kind: 'required' }],
  ['REQUIRED', { kind: 'required' }],
  ['NONE', { kind: 'none' }],
  [
    { type: 'function', function: { name: 'f' } },
    { kind: 'named', name: 'f' },
  ],
])('reads the tool choice %j', (choice, expected) => {
  expect(chatOf({ messages: [], tool_choice: choice }).toolChoice).toEqual(expected);
});

test.each([
  ['{"n": 1.0}', '{"n":1.0}'],
  ['', '{}'],
  ['null', '{}'],
  ['{"n": ', undefined],
  ['[1]', undefined],
])('reads the arguments %j', (written, expected) => {
  const args = chatOf([calling(call('a', 'f', written))]).calls[0].arguments;
  expect(args && printJson(args)).toBe(expected);
});

test.each([
  ['by id, in any order', [calling(call('a', 'f'), call('b', 'f')), result('b', 1), result('a', 2)], [2, 1]],
  [
    'with the nearest call, when an id is reused',
    [calling(call('a', 'f')), calling(call('a', 'f')), result('a', 1)],
    [undefined, 1],
  ],
  [
    'by name, with no ids',
    [calling(call(undefined, 'f'), call(undefined, 'g')), { role: 'tool', name: 'g', content: 1 }],
    [undefined, 1],
  ],
  ['by a number written for an id', [calling(call('0', 'f')), result(0, 1)], [1]],
  ['never by a wrong id', [calling(call('a', 'f')), result('b', 1)], [undefined]],
])('pairs results %s', (_, messages, contents) => {
  expect(chatOf(messages).calls.map((one) => one.result?.content)).toEqual(contents);
});

test('only the last turn has pending calls', () => {
  const turn = [user('a'), calling(call('a', 'f'), call('b', 'f')), result('a', 1)];
  expect(pendingCalls(chatOf(turn)).map(({ id }) => id)).toEqual(['b']);
  expect(pendingCalls(chatOf([...turn, user('never mind')]))).toEqual([]);
});

test('finds the prose in each vendor’s parts', () => {
  const content = [
    { type: 'thinking', thinking: 'a' },
    { type: 'thinking', thinking: [{ type: 'text', text: 'b' }] },
    { type: 'text', text: 'd' },
  ];
  const { passages } = chatOf([assistant(content, { tool_plan: 'c' })]).messages[0];
  expect(passages.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'plan c',
    'reasoning a',
    'reasoning b',
    'content d',
  ]);
});

test.each([
  ['{\n  "messages": [{} {}]\n}', 2, 19, /comma/],
  ['{"model": "m"}', 1, 1, /"messages" list/],
  ['["hello"]', 1, 2, /must be an object/],
  ['[{"role": "human"}]', 1, 11, /one of: system/],
  ['{"messages": [], "tools": {}}', 1, 27, /must be a list/],
])('says where %j is broken', (text, line, column, message) => {
  expect(whyNotAChat(readChatFile(text))).toMatchObject({ line, column, message: expect.stringMatching(message) });
});
