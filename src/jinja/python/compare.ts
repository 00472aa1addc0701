import { spend, spendOnText } from '../budget';
import { raise, unsupported } from '../fault';
import type { ComparisonOperator } from '../syntax/tree';
import { compareTexts, search } from './characters';
import { dictOf, each, hashOf, isIterable } from './collections';
import { asNumeric, magnitude } from './numbers';
import { requireDefined } from './print';
import { Dict, plain, Sequence, typeName, Undefined, type Value } from './values';

export function equals(left: Value, right: Value): boolean {
  const a = plain(left);
  const b = plain(right);
  if (typeof a === 'string') {
    if (a.length > 64) spendOnText(a);
    return a === b;
  }
  if (typeof b === 'string') return false;
  if (typeof a === 'number' && typeof b === 'number') return a === b;
  const x = asNumeric(a);
  if (x !== undefined) {
    const y = asNumeric(b);
    return y !== undefined && orderOfNumbers(magnitude(x), magnitude(y)) === 0;
  }
  if (a === b) return true;
  spend(1);
  if (a instanceof Sequence) return b instanceof Sequence && sequencesEqual(a, b);
  if (a instanceof Dict) return b instanceof Dict && dictsEqual(a, b);
  return a instanceof Undefined && b instanceof Undefined;
}

function dictsEqual(a: Dict, b: Dict): boolean {
  if (a.size !== b.size) return false;
  if (a.json && b.json) {
    for (const name of a.json.keys()) {
      const other = b.peek(name);
      spend(1);
      if (other === undefined || !equals(a.peek(name) as Value, other)) return false;
    }
    return true;
  }
  return a.entries().every(([key, member]) => {
    const other = b.get(hashOf(key));
    return other !== undefined && equals(member, other);
  });
}

function sequencesEqual(a: Sequence, b: Sequence): boolean {
  if (a.type !== b.type || a.items.length !== b.items.length || a.type === 'dict_values') return false;
  spend(a.items.length);
  return a.items.every((item, i) => (a.isView ? contains(b, item) : equals(item, b.items[i] as Value)));
}

function orderOfNumbers(a: number | bigint, b: number | bigint): number {
  return a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN;
}

/** Negative, zero or positive; NaN where a number is. `operator` is for the error. */
export function order(left: Value, right: Value, operator = '<'): number {
  const a = plain(left);
  const b = plain(right);
  spend(1);
  if (typeof a === 'string' && typeof b === 'string') return compareTexts(a, b);
  const x = asNumeric(a);
  const y = asNumeric(b);
  if (x !== undefined && y !== undefined) return orderOfNumbers(magnitude(x), magnitude(y));
  if (a instanceof Sequence && b instanceof Sequence) {
    if (a.isView && b.isView) unsupported('Ordering the views of dicts');
    if (a.type === b.type && a.type !== 'range') {
      spend(a.items.length);
      const i = a.items.findIndex((item, i) => i < b.items.length && !equals(item, b.items[i] as Value));
      return i < 0 ? a.items.length - b.items.length : order(a.items[i] as Value, b.items[i] as Value, operator);
    }
  }
  requireDefined(a);
  requireDefined(b);
  return raise('TypeError', `'${operator}' not supported between instances of '${typeName(a)}' and '${typeName(b)}'`);
}

export function sortedBy<Item>(items: readonly Item[], keyOf: (item: Item) => Value, descending = false): Item[] {
  const keyed = items.map((item) => (spend(1), { item, key: keyOf(item) }));
  keyed.sort((a, b) => (descending ? order(b.key, a.key) : order(a.key, b.key)));
  return keyed.map(({ item }) => item);
}

export function sortedByKey(dict: Dict): Dict {
  return dictOf(sortedBy(dict.entries(), ([key]) => key));
}

function contains(container: Value, item: Value): boolean {
  const within = plain(container);
  if (typeof within === 'string') {
    const needle = plain(item);
    if (typeof needle === 'string') return search(within, needle, 0) >= 0;
    raise('TypeError', `'in <string>' requires string as left operand, not ${typeName(item)}`);
  }
  if (within instanceof Dict) return within.has(hashOf(item));
  if (within instanceof Sequence) {
    if (within.type === 'dict_keys') hashOf(item);
    spend(within.items.length);
    return within.items.some((other) => equals(item, other));
  }
  if (!isIterable(within)) raise('TypeError', `argument of type '${typeName(within)}' is not iterable`);
  for (const other of each(within)) if (equals(item, other)) return true;
  return false;
}

export const COMPARISONS: Record<ComparisonOperator, (a: Value, b: Value) => boolean> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => order(a, b, '<') < 0,
  '<=': (a, b) => order(a, b, '<=') <= 0,
  '>': (a, b) => order(a, b, '>') > 0,
  '>=': (a, b) => order(a, b, '>=') >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};
