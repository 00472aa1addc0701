import { isObject, type Json } from '../json/value';

/** What an outer `expect` forbids stays forbidden, so that a case cannot lift a ban by accident. */
export const CUMULATIVE_EXPECTATIONS: readonly string[] = ['not_calls', 'not_contains'];

/**
 * The `expect` that holds where both apply. A key of the inner one replaces the outer's, but the cumulative keys become
 * one list, with the outer's entries first. One that is no object is given back as it is, for its reader to refuse.
 */
export function mergeExpect(outer: Json, inner: Json): Json {
  if (!isObject(outer)) return outer;
  if (!isObject(inner)) return inner;
  const merged = new Map([...outer, ...inner]);
  for (const key of CUMULATIVE_EXPECTATIONS) {
    if (outer.has(key) && inner.has(key)) merged.set(key, [outer.get(key)!, inner.get(key)!].flat());
  }
  return merged;
}

/** These change how other keys are checked, and check nothing themselves. */
const MODIFIERS = ['allow', 'calls_order'];

/** Whether a key of `expect` can fail a run. An empty list or `false` cannot, but `"calls": []` forbids every call. */
export function assertsSomething(key: string, value: Json): boolean {
  if (value === null || value === false || MODIFIERS.includes(key)) return false;
  return key === 'calls' || !Array.isArray(value) || value.length > 0;
}
