import { assertsSomething } from '../../chat/expect';
import { variantsOf, wholeFileOf } from '../../chat/variants';
import { toPointer } from '../../json/path';
import { question } from '../examples';
import { expectationsOf, objectsIn, topOf } from '../placed';
import { isMisspelt, structureOf } from '../structure';
import type { Rule } from '../types';

export const emptyTest: Rule = {
  id: 'empty-test',
  severity: 'warning',
  summary: 'A test asserts nothing.',
  explanation:
    '`chatfile test` reports such a test as having nothing to assert, and does not count it as passed. Cases that ' +
    'are only there to compare variants need no `expect`.',
  example: { messages: [question], expect: {} },
  *check(context) {
    const { chat } = context;
    const advice = 'Add "calls", "contains" or another expectation.';
    const misspelt = new Set(structureOf(context).strayKeys.map(({ path }) => toPointer(path.slice(0, -1))));
    for (const { keys, path } of expectationsOf(chat)) {
      // An inner one may only adjust the outer, as with "allow".
      const adjustsOuter = path.length > 1 && keys.size > 0 && (chat.root.has('expect') || path.includes('turns'));
      const asserts = [...keys].some(([key, value]) => assertsSomething(key, value));
      if (!asserts && !adjustsOuter && !misspelt.has(toPointer(path)))
        yield { path, message: `This asserts nothing. ${advice}` };
    }
    if (variantsOf(wholeFileOf(context).chat).length > 0 || chat.root.has('expect')) return;
    for (const testCase of objectsIn(topOf(chat), 'cases')) {
      const { path } = testCase;
      const owners = [testCase, ...objectsIn(testCase, 'turns')];
      if (owners.some((owner) => owner.keys.has('expect') || isMisspelt(context, owner.path, 'expect'))) continue;
      yield { path, message: `This case has no "expect", and neither has the file, so it asserts nothing. ${advice}` };
    }
  },
};
