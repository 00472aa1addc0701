import { allowItems, spend } from '../budget';
import { raise, unsupported } from '../fault';
import { getItem } from '../python/access';
import { each, hashOf, isIterable, itemsOf, lengthOf, pairsOf, slice } from '../python/collections';
import { equals, order, sortedBy } from '../python/compare';
import { add, operate } from '../python/operators';
import { toStr } from '../python/print';
import { takes, type Builtin } from '../python/signature';
import { split } from '../python/strings';
import { join, textOf } from '../python/tracing';
import { Dict, Group, isStr, isTrue, plain, Sequence, Stream, toIndex, typeName } from '../python/values';
import { Undefined, undefinedBecause, type Str, type Value } from '../python/values';
import { dictArgument } from './text-filters';

type Getter = (item: Value) => Value;

function toStep(step: Str): Value {
  return /^\d+$/.test(textOf(step)) ? Number(step) : step;
}

/** Follows a path such as `function.name` or `0`. */
export function getterOf(attribute: Value, fallback: Value = null): Getter {
  const steps = isStr(attribute)
    ? split(textOf(attribute), '.', -1).map(toStep)
    : plain(attribute) === null
      ? []
      : [attribute];
  return (item) => {
    for (const step of steps) {
      spend(1);
      item = getItem(item, step);
      if (item instanceof Undefined && plain(fallback) !== null) item = fallback;
    }
    return item;
  };
}

function sortKey(attribute: Value, caseSensitive: Value, fallback: Value = null): Getter {
  const get = getterOf(attribute, fallback);
  if (isTrue(caseSensitive)) return get;
  return (item) => {
    const key = get(item);
    return isStr(key) ? textOf(key).toLowerCase() : key;
  };
}

/** A filter that gives a generator, which does nothing, and cannot fail, until it is read. */
function lazily(signature: string, generate: (value: Value, ...args: Value[]) => Iterator<Value, void>): Builtin {
  return takes(signature, (value, ...args) => new Stream(generate(value, ...args)));
}

function sort(value: Value, reverse: Value = false, caseSensitive: Value = false, attribute: Value = null): Value {
  const keys = (isStr(attribute) ? split(attribute, ',', -1) : [attribute]).map((one) => sortKey(one, caseSensitive));
  return new Sequence(sortedBy(itemsOf(value), (item) => new Sequence(keys.map((key) => key(item))), isTrue(reverse)));
}

function dictsort(value: Value, caseSensitive: Value = false, by: Value = 'key', reverse: Value = false): Value {
  if (!equals(by, 'key') && !equals(by, 'value'))
    raise('FilterArgumentError', 'You can only sort by either "key" or "value"');
  const key = sortKey(equals(by, 'key') ? 0 : 1, caseSensitive);
  return new Sequence(sortedBy(pairsOf(dictArgument(value)), key, isTrue(reverse)));
}

function groupby(value: Value, attribute: Value, fallback: Value = null, caseSensitive: Value = false): Value {
  const key = sortKey(attribute, caseSensitive, fallback);
  const groups: Value[][] = [];
  for (const item of sortedBy(itemsOf(value), key)) {
    const last = groups.at(-1);
    if (last && equals(key(last[0] as Value), key(item))) last.push(item);
    else groups.push([item]);
  }
  const label = getterOf(attribute, fallback);
  return new Sequence(groups.map((items) => new Group([label(items[0] as Value), new Sequence(items)], 'tuple')));
}

function extreme(operator: '<' | '>'): Builtin {
  return takes('case_sensitive? attribute?', (value, caseSensitive = false, attribute = null) => {
    const key = sortKey(attribute, caseSensitive);
    const keyed = Array.from(each(value), (item) => ({ item, key: key(item) }));
    if (keyed.length === 0) return undefinedBecause('No aggregated item, sequence was empty.');
    const sign = operator === '<' ? -1 : 1;
    return keyed.reduce((best, next) => (order(next.key, best.key, operator) * sign > 0 ? next : best)).item;
  });
}

function* unique(value: Value, caseSensitive: Value = false, attribute: Value = null): Generator<Value, void> {
  const key = sortKey(attribute, caseSensitive);
  const seen = new Set();
  for (const item of each(value)) if (seen.size < seen.add(hashOf(key(item))).size) yield item;
}

function* batch(value: Value, size: Value, filler: Value = null): Generator<Value, void> {
  let row: Value[] = [];
  for (const item of each(value)) {
    if (equals(row.length, size)) {
      yield new Sequence(row);
      row = [];
    }
    row.push(item);
  }
  if (row.length === 0) return;
  const missing = plain(filler) === null ? 0 : operate('-', size, row.length);
  yield add(new Sequence(row), operate('*', new Sequence([filler]), missing));
}

function* columns(value: Value, slices: Value, filler: Value = null): Generator<Value, void> {
  const items = itemsOf(value);
  const size = toIndex(operate('//', items.length, slices));
  const count = toIndex(slices);
  const longer = items.length % count;
  allowItems(count);
  for (let i = 0, start = 0; i < count; i++) {
    const column = items.slice(start, (start += size + (i < longer ? 1 : 0)));
    yield new Sequence(plain(filler) !== null && i >= longer ? [...column, filler] : column);
  }
}

function reverse(value: Value): Value {
  if (isStr(value)) return slice(value, null, null, -1);
  if (!isIterable(value)) raise('FilterArgumentError', 'argument must be iterable');
  const items = itemsOf(value).toReversed();
  return value instanceof Stream ? new Sequence(items) : new Stream(items.values(), 'list_reverseiterator');
}

function last(value: Value): Value {
  if (value instanceof Stream || !isIterable(value))
    raise('TypeError', `'${typeName(value)}' object is not reversible`);
  if (lengthOf(value) === 0) return undefinedBecause('No last item, sequence was empty.');
  return isStr(value) ? getItem(value, -1) : (itemsOf(value).at(-1) as Value);
}

export const LIST_FILTERS: Record<string, Builtin> = {
  length: takes('', lengthOf),
  count: takes('', lengthOf),
  list: takes('', (value) => new Sequence(itemsOf(value))),
  items: lazily('', function* (value) {
    if (value instanceof Dict) yield* pairsOf(value);
    else if (!(value instanceof Undefined)) raise('TypeError', 'Can only get item pairs from a mapping.');
  }),
  first: takes('', (value) => {
    for (const item of each(value)) return item;
    return undefinedBecause('No first item, sequence was empty.');
  }),
  last: takes('', last),
  join: takes('d? attribute?', (value, separator = '', attribute = null) => {
    const get = getterOf(attribute);
    return join(
      Array.from(each(value), (item) => toStr(get(item))),
      toStr(separator),
    );
  }),
  sum: takes('attribute? start?', (value, attribute = null, start = 0) => {
    if (isStr(start)) raise('TypeError', "sum() can't sum strings [use ''.join(seq) instead]");
    return Array.from(each(value), getterOf(attribute)).reduce(add, start);
  }),
  min: extreme('<'),
  max: extreme('>'),
  reverse: takes('', reverse),
  sort: takes('reverse? case_sensitive? attribute?', sort),
  dictsort: takes('case_sensitive? by? reverse?', dictsort),
  groupby: takes('attribute default? case_sensitive?', groupby),
  unique: lazily('case_sensitive? attribute?', unique),
  batch: lazily('linecount fill_with?', batch),
  slice: lazily('slices fill_with?', columns),
  random: () => unsupported("The 'random' filter, which gives a different prompt each time,"),
};
