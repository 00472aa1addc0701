import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { toPointer } from '../../src/json/path';
import { testsOf } from '../../src/testing/cases';
import { mistakesIn } from '../../src/testing/mistakes';
import { tool } from '../support/chat';
import { diagnosticsOf } from './check';

const chat = { messages: [], tools: [tool('refund', { id: { type: 'string' } })], expect: { contains: 'Done' } };
const asking = (keys) => ({ cases: [{ user: 'Hi', ...keys }] });

test.each([
  ['neither user nor turns', { cases: [{ name: 'a' }] }],
  ['both user and turns', asking({ turns: [{ user: 'Hi' }] })],
  ['a handler of no tool', asking({ handlers: { refnud: { mock: [{ result: 1 }] } } })],
  ['a misspelt ban', asking({ expect: { not_calls: ['refnud'] } })],
  ['a misspelt ban with arguments', asking({ expect: { not_calls: [{ name: 'refnud' }] } })],
  ['a ban on a misspelt argument', asking({ expect: { not_calls: [{ name: 'refund', arguments: { di: 'a' } }] } })],
  ['arguments that are no object', asking({ expect: { calls: [{ name: 'refund', arguments: 'a' }] } })],
  ['a null', asking({ expect: { contains: 'a', calls: null } })],
  ['a misspelt keyword', asking({ expect: { schema: { type: 'object', requried: ['a'] } } })],
  ['an unknown keyword', asking({ expect: { schema: { type: 'object', mustHave: 'a' } } })],
  ['a pattern in slashes', asking({ expect: { matches: ['/a/i'] } })],
  ['a check outside expect', { ...asking({}), not_contains: 'a' }],
  ['cases in a variant', { ...asking({}), variants: [asking({})] }],
  ["a variant's misspelt ban", { ...asking({}), variants: [{ expect: { not_calls: ['refnud'] } }] }],
])('what fails a test is reported once, where it is written: %s', async (_, keys) => {
  const text = JSON.stringify({ ...chat, ...keys });
  const [mistake] = testsOf(readChatFile(text).chat).flatMap(mistakesIn);
  const pointers = (await diagnosticsOf(text)).map(({ path }) => toPointer(path));
  expect(pointers.filter((pointer) => pointer.startsWith(toPointer(mistake.path)))).toHaveLength(1);
});
