import { parseValue } from '../json/parse';
import { valueAt } from '../json/path';
import { asArray, asString, type Json } from '../json/value';

/** What an outer `expect` forbids stays forbidden, so that a case cannot lift a ban by accident. */
export const CUMULATIVE_EXPECTATIONS: readonly string[] = ['not_calls', 'not_contains'];

/** These change how other keys are checked, and check nothing themselves. */
const MODIFIERS = ['allow', 'calls_order'];

/** Whether a key of `expect` can fail a run. An empty list or `false` cannot, but `"calls": []` forbids every call. */
export function assertsSomething(key: string, value: Json): boolean {
  if (value === null || value === false || MODIFIERS.includes(key)) return false;
  return key === 'calls' || !Array.isArray(value) || value.length > 0;
}

/** An entry of `calls` or `not_calls`. */
export interface CallPattern {
  name: string;
  arguments: Json | undefined;
  result: Json | undefined;
}

export function readCallPatterns(entries: Json | undefined): CallPattern[] {
  return (asArray(entries) ?? []).map((entry) => {
    const written = valueAt(entry, ['arguments']);
    return {
      name: asString(entry) ?? asString(valueAt(entry, ['name'])) ?? '',
      // APIs write arguments as JSON text, and people paste them so.
      arguments: typeof written === 'string' ? (parseValue(written) ?? written) : written,
      result: valueAt(entry, ['result']),
    };
  });
}
