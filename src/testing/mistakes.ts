// What Chatfile does not understand in a test. Passing over it would drop a check and leave the test green.
import type { ErrorObject } from 'ajv';
import { validate } from '../chat/generated/validate-test';
import type { Chat } from '../chat/types';
import { memoize } from '../common/memo';
import { fromPointer } from '../json/path';
import { toPlain, type Json, type JsonObject } from '../json/value';
import { didYouMean } from '../lint/suggest';
import {
  misplacedKeys,
  mistakesInCase,
  mistakesInValue,
  notUnderstood,
  under,
  unusedInVariant,
} from '../lint/test-mistakes';
import { describeErrors } from '../schemas/problems';
import type { ChatTest } from './cases';
import type { Mismatch } from './check';

export const mistakesIn = memoize(({ file, base, variant, case: testCase, turns }: ChatTest): Mismatch[] => {
  const inShapes = [
    ...mistakesAtTop(file.root),
    ...(variant ? under(variant.path ?? [], [...unusedInVariant(variant.keys), ...mistakesAtTop(variant.keys)]) : []),
    ...(testCase ? under(testCase.path!, caseMistakes(testCase.keys, base)) : []),
  ];
  if (inShapes.length > 0) return inShapes;
  const expectations = new Set(turns.flatMap((turn) => turn.expectations));
  return [...expectations].flatMap(({ key, value, path }) => under(path, mistakesInValue(key, value, base)));
});

const mistakesAtTop = memoize((root: JsonObject): Mismatch[] => [
  ...misplacedKeys(root),
  ...['expect', 'judge'].flatMap((key) => {
    const value = root.get(key) ?? undefined;
    return value === undefined ? [] : under([key], shapeMistakes(key, value));
  }),
]);

/** A list of questions also has the wrong shape, but `mistakesInCase` says better what to write. */
function caseMistakes(keys: JsonObject, chat: Chat): Mismatch[] {
  const [inShape, inMeaning] = [shapeMistakes('case', keys), mistakesInCase(keys, chat)];
  return inShape.length === 0 || inMeaning[0]?.path[0] === 'user' ? inMeaning : inShape;
}

/** How one part of a test fails the file's schema. */
function shapeMistakes(part: string, value: Json): Mismatch[] {
  const wrapper = new Map([[part, value]]);
  if (validate(toPlain(wrapper))) return [];
  const isStrayKey = ({ keyword }: ErrorObject): boolean => keyword === 'additionalProperties';
  const strayKeys = validate.errors!.filter(isStrayKey).map(({ instancePath, params, parentSchema }) => {
    const key = params.additionalProperty as string;
    const known = Object.keys(parentSchema!.properties as object);
    return { path: [...fromPointer(instancePath), key], message: notUnderstood(key, didYouMean(key, known), known) };
  });
  const mistakes = strayKeys.length > 0 ? strayKeys : describeErrors(validate.errors!, wrapper);
  return mistakes.map(({ path, message }) => ({ path: path.slice(1), message }));
}
