import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { checkFix, checkRule, diagnosticsOf, fixedText } from './check';

const tools = [tool('pay', { note: { type: 'string' }, sums: { type: 'array', items: { type: 'integer' } } }, [])];
const chat = (...messages) => ({ messages: [user('Hi'), ...messages], tools });
const pay = (id, args = '{}') => call(id, 'pay', args);
const [A, B] = ['call0000A', 'call0000B'];

test.each([
  ['a pending call', chat(calling(pay(A), pay(B)), result(A, 'ok')), []],
  ['results in another order', chat(calling(pay(A), pay(B)), result(B, 'ok'), result(A, 'ok')), []],
  ['a call in a file without tools', [user('a'), calling(pay(A))], []],
  ['a call with no result', chat(calling(pay(A)), user('b')), ['error call-without-result']],
  ['a second result', chat(calling(pay(A)), result(A, 'a'), result(A, 'b')), ['error result-without-call']],
  ['a result after another turn', chat(calling(pay(A)), user('b'), result(A, 'a')), ['error role-order']],
  ['an id twice in a turn', chat(calling(pay(A), pay(A))), ['error repeated-call-id']],
  ['an id in a later turn', chat(calling(pay(A)), result(A, 'a'), calling(pay(A))), ['warning repeated-call-id']],
  ['a list as arguments', chat(calling(pay(A, '[1]'))), ['error arguments-not-json']],
  [
    'bad arguments that a run has answered',
    chat({ ...calling(pay(A, '{"no')), meta: {} }, result(A, { error: 'Not JSON.' })),
    ['warning arguments-not-json'],
  ],
  [
    'a user after a result, on Mistral',
    { ...chat(calling(pay(A)), result(A, 'a'), user('b')), endpoint: 'mistral' },
    ['warning role-order'],
  ],
  [
    "Mistral's ids on another host",
    { ...chat(calling(pay('0'))), endpoint: 'llamacpp', model: 'ministral' },
    ['warning invalid-call-id'],
  ],
  [
    'what a run wrote',
    {
      ...chat({ ...calling(pay(A, {})), tool_plan: 'a', meta: {} }, result(A, { a: 1 }), assistant('b', { meta: {} })),
      endpoint: 'mistral',
    },
    [],
  ],
  ['tags in code, or from the user', [user('<co>a</co: 9:[9]>'), assistant('`<co>` if a <count')], []],
])('%s', async (_, value, expected) => {
  expect((await diagnosticsOf(value)).map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});

test('a value is underlined and mended inside a JSON string, after escapes', () =>
  checkFix(
    'invalid-arguments',
    chat(calling(pay(A, '{"note": "😀\\n\\u00e9", "sums": [1, ‹"2"›]}'))),
    chat(calling(pay(A, '{"note": "😀\\n\\u00e9", "sums": [1, 2]}'))),
  ));

test('a value is underlined in an object, and in an expectation', async () => {
  await checkRule('invalid-arguments', chat(calling(pay(A, { sums: ['«x»'] }))));
  await checkRule('invalid-arguments', { ...chat(), expect: { calls: [{ name: 'pay', arguments: { sums: '«x»' } }] } });
});

test('arguments that are encoded twice are unwrapped', () =>
  checkFix('arguments-not-json', chat(calling(pay(A, '«"{\\"a\\": 1}"»'))), chat(calling(pay(A, '{"a": 1}')))));

test('a mistyped id is pointed at the waiting call', () =>
  checkFix('result-without-call', chat(calling(pay(A)), result('«x»', 'a')), chat(calling(pay(A)), result(A, 'a'))));

test('--fix gives each call an id of its own, and its result and citation follow', async () => {
  const cited = (id) =>
    assistant('a', { citations: [{ start: 0, end: 1, sources: [{ type: 'tool', id: `${id}:0` }] }] });
  const history = (first, second, third) =>
    chat(
      calling(pay(first)),
      result(first, 'a'),
      calling(pay(second)),
      result(second, 'a'),
      cited(second),
      calling(pay(third)),
      result(third, 'a'),
    );
  const file = readChatFile(await fixedText(JSON.stringify(history('0', '0', undefined)), { endpoint: 'mistral' }));
  expect(JSON.parse(file.json.text)).toEqual(history('call00000', 'call00001', 'call00002'));
});

const citing = (text, documents = ['a', 'b']) => ({ documents, messages: [user('Hi'), assistant(text)] });

test('citations are underlined at their tags', async () => {
  await checkRule('malformed-citation', citing('"‹<co>›a\n'));
  await checkRule('malformed-citation', citing('<co>a‹</co: 0:0>› b‹</co: 0:[0]>›'));
  await checkFix('dangling-citation', citing('<co>a‹</co: 0:[0,2]>›'), citing('<co>a</co: 0:[0]>'));
  await checkFix('dangling-citation', citing('<co>a‹</co: 1:[0]>›.'), citing('a.'));
});
