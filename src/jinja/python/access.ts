// `a.b` and `a[b]`, with the rules of Jinja's immutable sandbox.
import { spend, spendOnText } from '../budget';
import { raise, unsupported } from '../fault';
import { characterRange, dictOf, hashOf, itemsOf, lengthOf, pairsOf, tryHash } from './collections';
import { equals } from './compare';
import { asNumeric } from './numbers';
import { requireDefined } from './print';
import { table, takes, type Builtin } from './signature';
import { STRING_METHODS } from './string-methods';
import { textOf } from './tracing';
import { Dict, Group, isInstance, isMarkup, isStr, plain, Range, Sequence, toIndex, typeName } from './values';
import { Undefined, undefinedBecause, type Instance, type Value } from './values';

const view = (type: Sequence['type'], items: (dict: Dict) => readonly Value[]): Builtin<Dict> =>
  takes('', (self) => new Sequence(items(self), type));

const DICT_METHODS = table<Builtin<Dict>>({
  get: takes('_ _?', (self, key, fallback = null) => {
    const member = self.get(hashOf(key));
    return member === undefined ? fallback : member;
  }),
  items: view('dict_items', pairsOf),
  keys: view('dict_keys', itemsOf),
  values: view('dict_values', (dict) => dict.entries().map(([, member]) => member)),
  copy: takes('', (self) => dictOf(self.entries())),
  fromkeys: takes('_ _?', (_, keys, value = null) => dictOf(itemsOf(keys).map((key) => [key, value]))),
});

const SEQUENCE_METHODS = table<Builtin<Sequence>>({
  count: takes('_', ({ items }, sought) => (spend(items.length), items.filter((item) => equals(item, sought)).length)),
  index: takes('_ _? _?', ({ items, type }, sought, start = 0, end = items.length) => {
    if (type === 'range' && start !== 0) raise('TypeError', 'range.index() takes exactly one argument');
    spend(items.length);
    const from = items.length - items.slice(toIndex(start)).length;
    const index = items.slice(from, toIndex(end)).findIndex((item) => equals(item, sought));
    return index < 0 ? raise('ValueError', 'the value is not in the list') : from + index;
  }),
  copy: takes('', ({ items }) => new Sequence(items)),
});

const words = (text: string): string[] => text.split(' ');

/** Methods that change their object. The sandbox makes them undefined. */
const MUTATORS = table({
  dict: words('clear pop popitem setdefault update'),
  list: words('append clear pop reverse insert sort extend remove'),
});

/**
 * Attributes that Python has and we lack. Using one is reported as unsupported, since treating it as undefined could
 * give a wrong prompt.
 */
const INTEGER_ATTRIBUTES = words(
  'real imag numerator denominator conjugate bit_length bit_count to_bytes from_bytes as_integer_ratio',
);
const MISSING_ATTRIBUTES = table({
  int: INTEGER_ATTRIBUTES,
  bool: INTEGER_ATTRIBUTES,
  float: words('real imag conjugate is_integer hex fromhex as_integer_ratio'),
  Markup: words('escape unescape striptags'),
  dict_keys: words('isdisjoint mapping'),
  dict_items: words('isdisjoint mapping'),
  dict_values: words('mapping'),
  generator: words('send throw close gi_running gi_suspended gi_yieldfrom'),
});

export function bind<Self>(self: Self, method: Builtin<Self> | undefined): Instance | undefined {
  return method && { type: 'builtin_function_or_method', call: (args, keywords) => method(self, args, keywords) };
}

export function unsafeAttribute(owner: Value, name: string): Undefined {
  return undefinedBecause(`access to attribute '${name}' of '${typeName(owner)}' object is unsafe.`, 'SecurityError');
}

const DICT_INTERNALS = /^__(class|doc|init|len|iter|contains|eq|ne|repr|str|hash|new|dir|format|[gs]etitem|reduce)__$/;

/** Whether `dict.name` means a Python attribute, which hides a member of that name. */
export function isDictAttribute(name: string): boolean {
  return DICT_METHODS.has(name) || MUTATORS.get('dict')!.includes(name) || DICT_INTERNALS.test(name);
}

export function ownAttribute(owner: Value, name: string): Value | undefined {
  if (owner instanceof Dict) {
    if (!isDictAttribute(name)) return undefined;
    return bind(owner, DICT_METHODS.get(name)) ?? unsafeAttribute(owner, name);
  }
  if (isStr(owner)) {
    const method = STRING_METHODS.get(name);
    if (method) spendOnText(textOf(owner));
    if (method || !isMarkup(owner)) return bind(owner, method);
  }
  const value = plain(owner);
  if (isInstance(value)) return value.attribute?.(name);
  const type = typeName(owner);
  if (MUTATORS.get(type)?.includes(name)) return unsafeAttribute(owner, name);
  if (MISSING_ATTRIBUTES.get(type)?.includes(name)) unsupported(`The attribute '${name}' of '${type}'`);
  if (owner instanceof Range && (name === 'start' || name === 'stop' || name === 'step')) return owner[name];
  if (owner instanceof Group && (name === 'grouper' || name === 'list')) return owner.items[name === 'list' ? 1 : 0];
  if (!(owner instanceof Sequence) || owner.isView || (name === 'copy' && type !== 'list')) return undefined;
  return bind(owner, SEQUENCE_METHODS.get(name));
}

function ownItem(owner: Value, key: Value): Value | undefined {
  if (owner instanceof Dict) return owner.get(typeof key === 'string' ? key : tryHash(key));
  const index = asNumeric(key);
  if (typeof index !== 'number') return undefined;
  if (owner instanceof Sequence) return owner.isView ? undefined : owner.items.at(index);
  if (!isStr(owner)) return undefined;
  const length = lengthOf(owner);
  const from = index < 0 ? index + length : index;
  return from >= 0 && from < length ? characterRange(owner, from, from + 1) : undefined;
}

export function getAttribute(owner: Value, name: string): Value {
  requireDefined(owner);
  let found = ownAttribute(owner, name);
  if (found === undefined) found = ownItem(owner, name);
  return found === undefined ? new Undefined(name, owner) : found;
}

export function getItem(owner: Value, key: Value): Value {
  requireDefined(owner);
  let found = ownItem(owner, key);
  if (found === undefined && isStr(key)) found = ownAttribute(owner, textOf(key));
  return found === undefined ? new Undefined(key, owner) : found;
}
