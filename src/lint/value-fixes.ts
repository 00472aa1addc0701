import { parseValue } from '../json/parse';
import type { Path } from '../json/path';
import { printAsText } from '../json/print';
import type { Json } from '../json/value';
import type { ValueProblem } from '../schemas/problems';
import { hasType, type JsonType } from '../schemas/type-names';
import { changeTo } from './fixes';
import { didYouMean } from './suggest';
import type { Fix } from './types';

/** What a value that fails its schema was probably meant to be. `path` is where it is, if not the problem's own. */
export function valueFixes({ keyword, wanted = [], path: own }: ValueProblem, value: Json, path: Path = own): Fix[] {
  if (keyword === 'type') return conversions(path, value, wanted as JsonType[]);
  return keyword === 'enum' || keyword === 'const' ? nearestValue(path, value, wanted) : [];
}

/** The same value in another type: `"5"` as `5`, `5` as `"5"`, `"a"` as `["a"]`. */
export function conversions(path: Path, value: Json, types: readonly JsonType[]): Fix[] {
  if (value === null) return [];
  const parsed = typeof value === 'string' ? (parseValue(value) ?? parseValue(value.toLowerCase())) : undefined;
  const converted = [parsed, printAsText(value), [value]].find((one) => one !== undefined && hasType(one, types));
  return converted === undefined ? [] : [changeTo(path, converted)];
}

export function nearestValue(path: Path, value: Json, allowed: readonly unknown[]): Fix[] {
  const words = allowed.filter((one) => typeof one === 'string');
  const guess = typeof value === 'string' ? didYouMean(value, words) : undefined;
  return guess === undefined ? [] : [changeTo(path, guess)];
}
