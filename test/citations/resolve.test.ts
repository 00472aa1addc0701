import { expect, test } from 'vitest';
import { citationsOf, citedHashes } from '../../src/citations/resolve';
import { toPlain } from '../../src/json/value';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

const leadsTo = (chat) =>
  citationsOf(chatOf(chat)).map(({ text, targets }) => [
    text,
    ...targets.map(({ state, source }) => `${state} ${source?.path.join('/')}`),
  ]);
const after = (content, ...rest) => [user('?'), calling(call('c', 'f')), result('c', content), ...rest];

test.each([
  ['a list', ['a', 'b'], 'ok messages/2/content/1'],
  ['a keyed object', { 0: 'a', 1: 'b' }, 'ok messages/2/content/1'],
  ['a JSON string', '{"0": "a", "1": "b"}', 'ok messages/2/content'],
  [
    'parts',
    [
      { type: 'text', text: 'a' },
      { type: 'document', document: { data: 'b' } },
    ],
    'ok messages/2/content/1',
  ],
  ['any other object', { a: 1, b: 2 }, 'missing undefined'],
])('finds the second item of %s', (_, content, target) => {
  expect(leadsTo({ messages: after(content, assistant('<co>b</co: 0:[1]>')) })).toEqual([['b', target]]);
});

test("counts documents first, and tags only in an assistant's text", () => {
  const messages = after('<co>r</co: 0:[0]>', user('<co>u</co: 0:[0]>'), assistant('<co>a</co: 0:[0],1:[0]>'));
  expect(leadsTo({ documents: ['d'], messages })).toEqual([['a', 'ok documents/0', 'ok messages/2/content']]);
});

test('follows an item that has moved, and notices one that has changed', () => {
  const cited = toPlain(citedHashes(chatOf({ documents: ['a'] }), [{ group: 0, item: 0 }]));
  const messages = [assistant('<co>a</co: 0:[0]>', { meta: { cited } })];
  expect(leadsTo({ documents: ['new', 'a'], messages })).toEqual([['a', 'moved documents/1']]);
  expect(leadsTo({ documents: ['b'], messages })).toEqual([['a', 'changed documents/0']]);
});

test("reads Cohere's offsets as code points, and Mistral's references back to the sentence's start", () => {
  const citations = [{ start: 2, end: 4, text: 'x😀', sources: [{ id: 'c:1' }, { id: 'gone' }] }];
  expect(leadsTo({ messages: after(['a', 'b'], assistant('😀 x😀', { citations })) })).toEqual([
    ['x😀', 'ok messages/2/content/1', 'missing undefined'],
  ]);
  const parts = [
    { type: 'text', text: 'Hello. It is b' },
    { type: 'reference', reference_ids: [1] },
  ];
  expect(leadsTo({ messages: after(['a', 'b'], assistant(parts)) })).toEqual([['It is b', 'ok messages/2/content/1']]);
});

test.each([
  [{ doc_1: { title: 'A', snippets: ['Blue'] } }, 'ok messages/2/content'],
  [[{ id: 'doc_0' }, { id: 'doc_1' }], 'ok messages/2/content/1'],
])('follows a Mistral reference by name into %j', (content, target) => {
  const parts = [
    { type: 'text', text: 'Blue' },
    { type: 'reference', reference_ids: ['doc_1'] },
  ];
  expect(leadsTo({ messages: after(content, assistant(parts)) })).toEqual([['Blue', target]]);
});

test('chatfile citations lists each with its support', async () => {
  const answer = assistant('<co>10,000</co: 0:[0]> <co>25</co: 0:[0]> <co>a lot</co: 0:[0]> <co>x</co: 3:[0]>');
  const cwd = folderWith({ 'a.chat.json': after({ sales: 10000, units: 250 }, answer) });
  const { stdout, exitCode } = await chatfile(['citations', 'a.chat.json', '--json'], { cwd });
  const sources = ['/2/content'];
  expect([exitCode, ...JSON.parse(stdout)]).toMatchObject([
    0,
    { message: 3, text: '10,000', sources, support: 'supported' },
    { message: 3, text: '25', sources, support: 'unmatched' },
    { message: 3, text: 'a lot', sources, support: 'unknown' },
    { message: 3, text: 'x', sources: [], support: 'dangling' },
  ]);
  expect((await chatfile(['citations', 'a.chat.json'], { cwd })).stdout).toContain('not found: "25"');
});
