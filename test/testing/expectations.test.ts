import { expect, test } from 'vitest';
import { toPointer } from '../../src/json/path';
import { startOf, testsOf } from '../../src/testing/cases';
import { checkExpectations } from '../../src/testing/expectations';
import { mistakesIn } from '../../src/testing/mistakes';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const CITED = 'T1 is <co>Paid</co: 0:[0]><co>, 250</co: 0:[0],1:[0]> in all.';
const turn = (answer) => [
  user('How is T1?'),
  calling(call('a', 'status', { id: 'T1', full: true }), call('b', 'amount', { id: 'T1' })),
  result('a', { status: 'Paid' }),
  result('b', { total: 250 }),
  assistant(answer),
];

async function mismatches(expectation, answer = CITED) {
  const chat = chatOf({ messages: turn(answer), expect: expectation });
  const [only] = testsOf(chat);
  const run = { chat, given: 1, calls: chat.calls, faults: new Map(), requests: 2 };
  const found =
    mistakesIn(only).length > 0 ? mistakesIn(only) : await checkExpectations(only.turns[0].expectations, run, {});
  return found.map(({ path, message }) => `${toPointer(path.slice(1))} ${message}`);
}

test.each([
  [{ calls: [{ name: 'status', arguments: { id: 'T1' } }, { name: 'amount' }] }],
  [{ calls: [{ name: 'amount' }], max_steps: 2 }],
  [{ contains: ['is Paid, 250'], not_contains: ['<co>', 'paid'], matches: '^T\\d is' }],
  [{ cited: ['Paid, 250'], grounded: true }],
  [{ calls: ['amount', 'status'], calls_order: 'any', calls_only: true }],
  [{ calls: [{ name: 'status', arguments: '{"id": "T1"}', result: { status: 'Paid' } }] }],
  [{ not_calls: ['refund', { name: 'status', arguments: { id: 'T2' } }] }],
  [{ matches: '(?i)PAID' }],
  [{ contains: 'Paid', not_contains: 'refund' }, '<think>No refund is due.</think>\nPaid.'],
  [{ contains: 'a <think>tag</think>' }, 'Write a <think>tag</think> first.'],
  [{ schema: { type: 'string', format: 'date', 'x-order': 1 } }, '"2024-03-02"'],
  [{ schema: { type: 'object', required: ['ok'] } }, '{"ok": <co>250</co: 1:[0]>}'],
])('%j holds', async (expectation, answer) => {
  expect(await mismatches(expectation, answer)).toEqual([]);
});

test.each([
  [{ calls: [] }, '/calls A tool was called'],
  [{ calls: [{ name: 'amount' }, { name: 'status' }] }, '/calls/1 status was not called in this order'],
  [{ calls: [{ name: 'status' }, { name: 'status' }] }, '/calls/1 status was not called this often'],
  [{ calls: [{ name: 'status', arguments: { id: 'T2' } }] }, 'with these arguments'],
  [{ calls: [{ name: 'status', args: { id: 'T2' } }] }, '/calls/0/args "args" is not understood'],
  [{ contains: ['Paid', 'paid'] }, '/contains/1 The answer does not contain'],
  [{ not_contains: 'Paid' }, '/not_contains The answer contains'],
  [{ contain: 'Paid' }, 'Did you mean "contains"?'],
  [{ matches: '(' }, 'no regular expression'],
  [{ matches: '(a+)+$' }, 'takes too long', `${'a'.repeat(60)}!`],
  [{ schema: { type: 'object' } }, 'It is not JSON'],
  [{ schema: { type: 'object' } }, 'must be an object', '[]'],
  [{ cited: 'T1' }, 'is not cited'],
  [{ cited: 'Paid' }, 'is not cited', '<co>Paid</co: 7:[0]>'],
  [{ grounded: true }, 'cites nothing', 'Paid.'],
  [{ grounded: true }, 'not grounded', '<co>total 251</co: 1:[0]>'],
  [{ calls: ['status'], calls_only: true }, '/calls_only There was a call that "calls" does not list: amount('],
  [{ calls_only: true }, 'does not list: status('],
  [{ calls: [{ name: 'status', result: { status: 'Unpaid' } }] }, '/calls/0 status did not give this result'],
  [{ not_calls: ['refund', { name: 'amount', arguments: { id: 'T1' } }] }, '/not_calls/1 amount({"id": "T1"}) was'],
  [{ contains: 'Paid' }, 'does not contain', 'It was Paid.</think>I do not know.'],
  [{ contains: 'Paid' }, 'does not contain', '<think>It was Paid, so'],
  [{ contains: [''] }, '/contains/0'],
  [{ matches: ['/paid/i'] }, 'write "(?i)paid"'],
  [{ allow: ['errors'] }, '/allow/0'],
  [{ schema: { requried: ['a'] } }, '/schema/requried "requried" is not a JSON Schema keyword', '{}'],
  [{ schema: { properties: { a: { type: 'strng' } } } }, 'names no JSON type', '{}'],
  [{ schema: { properties: { a: 'string' } } }, '/schema/properties/a This must be a JSON Schema', '{}'],
  [{ schema: { $ref: '#/$defs/gone' } }, 'leads nowhere', '{}'],
  [{ schema: { type: 'string', format: 'date' } }, 'must match format', '"next week"'],
  [{ max_steps: 1 }, 'too many requests'],
])('%j fails: %s', async (expectation, message, answer) => {
  expect(await mismatches(expectation, answer)).toEqual([expect.stringContaining(message)]);
});

test('without cases, a test starts at the last user message', () => {
  const [only] = testsOf(chatOf([user('a'), assistant('b'), ...turn(CITED)]));
  expect(startOf(only).messages).toHaveLength(3);
});

test('an inner key replaces the outer one, but bans add up, and names never collide', () => {
  const both = { contains: 'a', not_contains: 'b' };
  const cases = [{ user: 'a', expect: both }, { turns: [{ user: 'a', expect: { contains: 'c' } }] }];
  const variants = [{ name: 'x' }, { name: 'y', expect: { max_steps: 1 } }];
  const tests = testsOf(chatOf({ messages: [], expect: both, cases, variants }));
  expect(tests.map(({ name, turns }) => [name, ...turns[0].expectations.map(({ path }) => toPointer(path))])).toEqual([
    ['a [x]', '/expect/not_contains', '/cases/0/expect/contains', '/cases/0/expect/not_contains'],
    [
      'a [y]',
      '/expect/not_contains',
      '/variants/1/expect/max_steps',
      '/cases/0/expect/contains',
      '/cases/0/expect/not_contains',
    ],
    ['a (2) [x]', '/expect/not_contains', '/cases/1/turns/0/expect/contains'],
    ['a (2) [y]', '/expect/not_contains', '/variants/1/expect/max_steps', '/cases/1/turns/0/expect/contains'],
  ]);
});

test('in any order, a loose entry of calls does not take the only call that a strict one fits', async () => {
  const messages = [user('?'), calling(call('a', 'f', { n: 1 }), call('b', 'f', { n: 2 }))];
  const chat = chatOf({ messages, expect: { calls: ['f', { name: 'f', arguments: { n: 1 } }], calls_order: 'any' } });
  const run = { chat, given: 1, calls: chat.calls, faults: new Map(), requests: 1 };
  expect(await checkExpectations(testsOf(chat)[0].turns[0].expectations, run, {})).toEqual([]);
});
