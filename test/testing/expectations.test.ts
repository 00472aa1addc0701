import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { applyEdits } from '../../src/json/edit';
import { toPointer } from '../../src/json/path';
import { toJson, toPlain } from '../../src/json/value';
import { startOf, testsOf } from '../../src/testing/cases';
import { checkExpectations } from '../../src/testing/expectations';
import { splitMembers } from '../../src/testing/members';
import { editsToSaveAsTest } from '../../src/testing/save-as-test';
import { assistant, call, calling, chatOf, result, tool, user } from '../support/chat';

const CITED = 'T1 is <co>Paid</co: 0:[0]><co>, 250 in all</co: 0:[0],1:[0]>.';
const turn = (answer) => [
  user('How is T1?'),
  calling(call('a', 'status', { id: 'T1', full: true }), call('b', 'amount', { id: 'T1' })),
  result('a', { status: 'Paid' }),
  result('b', { total: 250 }),
  assistant(answer),
];

async function mismatches(expectation, answer = CITED) {
  const chat = chatOf(turn(answer));
  const found = await checkExpectations(toJson(expectation), [], { chat, calls: chat.calls, requests: 2 });
  return found.map(({ path, message }) => `${toPointer(path)} ${message}`);
}

test.each([
  [{ calls: [{ name: 'status', arguments: { id: 'T1' } }, { name: 'amount' }] }],
  [{ calls: [{ name: 'amount' }], max_steps: 2 }],
  [{ contains: ['is Paid, 250'], not_contains: ['<co>', 'paid'], matches: '^T\\d is' }],
  [{ cited: ['Paid, 250'], grounded: true }],
  [{ schema: { type: 'object', required: ['ok'] } }, '{"ok": <co>250</co: 1:[0]>}'],
])('%j holds', async (expectation, answer) => {
  expect(await mismatches(expectation, answer)).toEqual([]);
});

test.each([
  [{ calls: [] }, '/calls A tool was called'],
  [{ calls: [{ name: 'amount' }, { name: 'status' }] }, '/calls/1 status was not called in this order'],
  [{ calls: [{ name: 'status' }, { name: 'status' }] }, '/calls/1 status was not called'],
  [{ calls: [{ name: 'status', arguments: { id: 'T2' } }] }, 'with these arguments'],
  [{ calls: [{ name: 'status', args: { id: 'T2' } }] }, 'may have "arguments"'],
  [{ contains: ['Paid', 'paid'] }, '/contains/1 The answer does not contain'],
  [{ not_contains: 'Paid' }, '/not_contains The answer contains'],
  [{ contain: 'Paid' }, 'is no expectation'],
  [{ matches: '(' }, 'no regular expression'],
  [{ matches: '(a+)+$' }, 'takes too long', `${'a'.repeat(60)}!`],
  [{ schema: { type: 'object' } }, 'It is not JSON'],
  [{ schema: { type: 'object' } }, 'must be an object', '[]'],
  [{ cited: 'T1' }, 'is not cited'],
  [{ cited: 'Paid' }, 'is not cited', '<co>Paid</co: 7:[0]>'],
  [{ grounded: true }, 'cites nothing', 'Paid.'],
  [{ grounded: true }, 'not grounded', '<co>251</co: 1:[0]>'],
  [{ max_steps: 1 }, 'too many requests'],
])('%j fails: %s', async (expectation, message, answer) => {
  expect(await mismatches(expectation, answer)).toEqual([expect.stringContaining(message)]);
});

test('without cases, a test starts at the last user message', () => {
  const [only] = testsOf(chatOf([user('a'), assistant('b'), ...turn(CITED)]));
  expect(startOf(only).messages).toHaveLength(3);
});

test('a case’s expectations replace a variant’s, which replace the file’s, and names never collide', () => {
  const cases = [{ user: 'a', expect: {} }, { user: 'a' }];
  const tests = testsOf(
    chatOf({ messages: [], expect: {}, cases, variants: [{ name: 'x' }, { name: 'y', expect: {} }] }),
  );
  expect(tests.map(({ name, expectPath }) => `${name} ${toPointer(expectPath)}`)).toEqual([
    'a [x] /cases/0/expect',
    'a [y] /cases/0/expect',
    'a (2) [x] /expect',
    'a (2) [y] /variants/1/expect',
  ]);
});

function savedAsTest(value) {
  const file = readChatFile(JSON.stringify(value, null, 2));
  return toPlain(readChatFile(applyEdits(file.json.text, editsToSaveAsTest(file))).json.value);
}

test('Save as Test writes expectations that the run meets, and mocks where no handler is', async () => {
  const saved = savedAsTest({
    messages: turn(CITED),
    handlers: { amount: { command: ['prog'] } },
    expect: { not_contains: ['sorry'] },
  });
  expect(saved.handlers).toEqual({
    amount: { command: ['prog'] },
    status: { mock: [{ when: { id: 'T1', full: true }, result: { status: 'Paid' } }] },
  });
  expect(saved.expect).toMatchObject({
    not_contains: ['sorry'],
    calls: [{ name: 'status' }, { name: 'amount' }],
    contains: ['Paid', '250'],
    grounded: true,
  });
  expect(await mismatches(saved.expect)).toEqual([]);
});

test('Save as Test makes a case in a file of cases, and an object of a bare list', () => {
  const chat = [user('Hi'), assistant('Hello.')];
  expect(savedAsTest({ messages: chat, tools: [tool('f')], cases: [{ user: 'a' }] })).toMatchObject({
    messages: [],
    cases: [{ user: 'a' }, { name: 'Hi', user: 'Hi', expect: { calls: [] } }],
  });
  expect(savedAsTest(chat)).toEqual({ messages: chat, expect: { contains: ['Hello.'] } });
  expect(editsToSaveAsTest(readChatFile(JSON.stringify([user('Hi')])))).toBeUndefined();
});

test('a recording is cut into exactly its members', () => {
  const object = fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ stringUnit: 'grapheme' }));
  fc.assert(
    fc.property(object, fc.nat(2), (value, indent) => {
      const members = splitMembers(Buffer.from(JSON.stringify(value, null, indent)));
      expect(JSON.stringify([...members].map(([key, bytes]) => [key, JSON.parse(bytes)]))).toBe(
        JSON.stringify(Object.entries(value)),
      );
    }),
    { seed: 3, numRuns: 300 },
  );
});
