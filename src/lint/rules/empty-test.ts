import { variantsOf, wholeFileOf } from '../../chat/variants';
import { toPointer } from '../../json/path';
import { asArray, type Json } from '../../json/value';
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
  needs: 'otherKeys',
  *check(context) {
    const { chat } = context;
    const advice = 'Add "calls", "contains" or another expectation.';
    const misspelt = new Set(structureOf(context).strayKeys.map(({ path }) => toPointer(path.slice(0, -1))));
    for (const { keys, path } of expectationsOf(chat)) {
      const asserts = ([key, value]: [string, Json]): boolean =>
        key === 'calls' ? value !== null : value !== null && value !== false && asArray(value)?.length !== 0;
      if (![...keys].some(asserts) && !misspelt.has(toPointer(path)))
        yield { path, message: `This asserts nothing. ${advice}` };
    }
    if (variantsOf(wholeFileOf(context).chat).length > 0 || chat.root.has('expect')) return;
    for (const { keys, path } of objectsIn(topOf(chat), 'cases')) {
      if (keys.has('expect') || isMisspelt(context, path, 'expect')) continue;
      yield { path, message: `This case has no "expect", and neither has the file, so it asserts nothing. ${advice}` };
    }
  },
};
