import { question } from '../examples';
import { toolsInFile } from '../names';
import { expectationsOf, objectsIn, topOf, type Placed } from '../placed';
import { misplacedKeys, mistakesInCase, mistakesInValue, under, unusedInVariant, type Mistake } from '../test-mistakes';
import type { Rule } from '../types';
import { quote } from '../wording';

export const invalidTest: Rule = {
  id: 'invalid-test',
  severity: 'error',
  summary: 'A test has a mistake that fails it before the model is asked.',
  explanation:
    '`chatfile test` fails a test that it does not fully understand, since passing over a part would drop a check. ' +
    'Examples are a case with neither `user` nor `turns`, a ban on a misspelt tool or argument, and a `schema` with a ' +
    'keyword that checks nothing. A mistake that another rule reports is left to that rule.',
  example: { messages: [question], cases: [{ name: 'paid', expect: { contains: 'Paid' } }] },
  readsWholeFile: true,
  *check({ chat: whole, isRecord }) {
    const isTest = ['expect', 'cases', 'variants'].some((key) => whole.root.has(key));
    if (isRecord || !isTest) return;
    // The same cases serve variants with different tools.
    const chat = { ...whole, tools: [...toolsInFile(whole).values()] };
    const top = topOf(whole);
    const [cases, variants] = [objectsIn(top, 'cases'), objectsIn(top, 'variants')];
    for (const { keys, path } of [top, ...variants]) yield* under(path, misplacedKeys(keys));
    for (const { keys, path } of variants) yield* under(path, unusedInVariant(keys));
    for (const { keys, path } of cases) yield* under(path, mistakesInCase(keys, chat));
    for (const { keys, path } of expectationsOf(whole, variants)) {
      yield* nullsIn({ keys, path });
      for (const [key, value] of keys) {
        if (value !== null) yield* under([...path, key], mistakesInValue(key, value, chat));
      }
    }
  },
};

/**
 * Elsewhere in a chat, null stands for a key that is not set. In a test it is reported, since it may be a check that
 * was never filled in.
 */
function nullsIn({ keys, path }: Placed): Mistake[] {
  return [...keys]
    .filter(([, value]) => value === null)
    .map(([key]) => ({ path: [...path, key], message: `${quote(key)} is null. Give it a value, or remove it.` }));
}
