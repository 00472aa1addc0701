// Iterating, measuring, hashing and slicing.
import { allowItems, spend, spendOnText } from '../budget';
import { raise, unsupported } from '../fault';
import { countCharacters, offsetOfIndex } from './characters';
import { asNumeric } from './numbers';
import { requireDefined } from './print';
import { join, substring, textOf, withMarkup } from './tracing';
import { Dict, Float, isMarkup, isStr, plain, Range, Sequence, Stream, toIndex, typeName, Undefined } from './values';
import { toInt, tuple, type Entry, type Str, type Value } from './values';

function refuseLoop(value: Value): void {
  if (typeName(value) === 'LoopContext') unsupported("Using 'loop' as a collection");
}

export function isIterable(value: Value): boolean {
  const isCollection = value instanceof Sequence || value instanceof Dict || value instanceof Stream;
  return isCollection || isStr(value) || value instanceof Undefined || typeName(value) === 'LoopContext';
}

/** Everything that a loop over the value would see. */
export function itemsOf(value: Value): readonly Value[] {
  if (value instanceof Sequence) return value.items;
  if (value instanceof Dict) return value.entries().map(([key]) => key);
  if (value instanceof Undefined) return [];
  refuseLoop(value);
  if (!isIterable(value)) raise('TypeError', `'${typeName(value)}' object is not iterable`);
  const items: Value[] = [];
  for (const item of each(value)) allowItems(items.push(item));
  return items;
}

/** Like `itemsOf`, but takes from a generator or a string only as much as is read. */
export function* each(value: Value): Generator<Value, void> {
  if (value instanceof Stream) for (let item; (item = value.next()) !== undefined;) yield item;
  else if (isStr(value)) {
    const str = withMarkup(value, false);
    let offset = 0;
    for (const character of textOf(str)) {
      spend(1);
      yield substring(str, offset, (offset += character.length));
    }
  } else {
    for (const item of itemsOf(value)) {
      spend(1);
      yield item;
    }
  }
}

export function lengthOf(value: Value): number {
  if (value instanceof Sequence) return value.items.length;
  if (isStr(value)) return countCharacters(textOf(value));
  if (value instanceof Dict) return value.size;
  refuseLoop(value);
  return value instanceof Undefined ? 0 : raise('TypeError', `object of type '${typeName(value)}' has no len()`);
}

export function unpack(value: Value, count: number): readonly Value[] {
  if (!isIterable(value)) raise('TypeError', `cannot unpack non-iterable ${typeName(value)} object`);
  const items = itemsOf(value);
  if (items.length > count) raise('ValueError', `too many values to unpack (expected ${count})`);
  if (items.length < count) raise('ValueError', `not enough values to unpack (expected ${count}, got ${items.length})`);
  return items;
}

/** A Map key that is the same for equal values, or `undefined` for a value that cannot be a key. */
export function tryHash(traced: Value): unknown {
  const value = plain(traced);
  if (typeof value === 'string') spendOnText(value);
  if (typeof value === 'boolean') return Number(value);
  if (value instanceof Float) return Number.isInteger(value.value) ? toInt(BigInt(value.value)) : value.value;
  if (value instanceof Undefined) return Undefined;
  if (value instanceof Dict) return undefined;
  if (!(value instanceof Sequence)) return value;
  if (value.type !== 'tuple' && value.type !== 'range') return undefined;
  spend(1 + value.items.length);
  const hashes = value.items.map(tryHash);
  if (hashes.includes(undefined)) return undefined;
  if (hashes.some((hash) => hash && typeof hash === 'object')) unsupported('A key that is a tuple of objects');
  const parts = hashes.map((hash) => `${typeof hash} ${String(hash).length} ${String(hash)}`);
  // No real text starts with half a surrogate pair.
  return `\udfff${value.type} ${textOf(join(parts, ','))}`;
}

export function hashOf(value: Value): unknown {
  const hash = tryHash(value);
  return hash !== undefined ? hash : raise('TypeError', `unhashable type: '${typeName(value)}'`);
}

export function dictOf(entries: Iterable<Entry>): Dict {
  const byHash = new Map<unknown, Entry>();
  for (const [key, value] of entries) {
    spend(1);
    const hash = hashOf(key);
    const earlier = byHash.get(hash);
    byHash.set(hash, [earlier ? earlier[0] : key, value]);
  }
  return new Dict(byHash, false);
}

export function pairsOf(dict: Dict): Sequence[] {
  return dict.entries().map((entry) => tuple(...entry));
}

/** By code points. */
export function characterRange(str: Str, from: number, to: number): Str {
  return substring(str, offsetOfIndex(textOf(str), from), offsetOfIndex(textOf(str), to));
}

function toBound(value: Value): number | undefined {
  if (plain(value) === null) return undefined;
  if (asNumeric(value) !== undefined && typeName(value) !== 'float') return toIndex(value);
  return raise('TypeError', 'slice indices must be integers or None or have an __index__ method');
}

export function slice(subject: Value, start: Value, stop: Value, stride: Value): Value {
  requireDefined(subject);
  if (subject instanceof Dict) raise('TypeError', "unhashable type: 'slice'");
  if (!isStr(subject) && !(subject instanceof Sequence && !subject.isView)) {
    raise('TypeError', `'${typeName(subject)}' object is not subscriptable`);
  }
  const length = lengthOf(subject);
  const step = toBound(stride) ?? 1;
  if (step === 0) raise('ValueError', 'slice step cannot be zero');
  const [lowest, highest] = step > 0 ? [0, length] : [-1, length - 1];
  const clamp = (index: number): number => Math.max(lowest, Math.min(highest, index < 0 ? index + length : index));
  const from = clamp(toBound(start) ?? (step > 0 ? -Infinity : Infinity));
  const to = clamp(toBound(stop) ?? (step > 0 ? Infinity : -Infinity));

  if (subject instanceof Range) {
    return new Range(subject.start + from * subject.step, subject.start + to * subject.step, subject.step * step);
  }
  if (isStr(subject) && step === 1) return characterRange(subject, from, Math.max(from, to));
  const items = itemsOf(subject);
  spend(items.length >> 3);
  const picked = step === 1 ? items.slice(from, to) : [];
  if (step !== 1) for (let i = from; step > 0 ? i < to : i > to; i += step) picked.push(items[i]!);
  return isStr(subject) ? join(picked as Str[], '', isMarkup(subject)) : new Sequence(picked, subject.type);
}
