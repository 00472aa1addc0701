// Every filter and test by name. The two meet here because each can look up the other.
import { spend } from '../budget';
import { raise } from '../fault';
import { ownAttribute } from '../python/access';
import { each, hashOf } from '../python/collections';
import { repr, requireDefined } from '../python/print';
import { strArgument, table, takes, type Builtin } from '../python/signature';
import { textOf } from '../python/tracing';
import { isTrue, plain, Sequence, Stream, Undefined, type Keywords, type Value } from '../python/values';
import { getterOf, LIST_FILTERS } from './list-filters';
import { NUMBER_FILTERS } from './number-filters';
import { TEXT_FILTERS } from './text-filters';
import { VALUE_TESTS } from './value-tests';

type Kind = 'filter' | 'test';

export function findBuiltin(kind: Kind, name: Value): Builtin | undefined {
  const key = hashOf(name);
  return typeof key === 'string' ? (kind === 'filter' ? FILTERS : TESTS).get(key) : undefined;
}

/** The named filter or test, or one that fails when it is used. */
export function builtinNamed(kind: Kind, name: Value): Builtin {
  return findBuiltin(kind, name) ?? (() => raise('TemplateRuntimeError', `No ${kind} named ${textOf(repr(name))}.`));
}

/** Counts the work of one pass over a value, which is what most filters make. */
export function spendOn(value: Value): Value {
  const subject = plain(value);
  spend(
    1 + (typeof subject === 'string' ? subject.length >> 5 : subject instanceof Sequence ? subject.items.length : 0),
  );
  return value;
}

function* map(value: Value, [name, ...args]: Value[], keywords?: Keywords): Generator<Value, void> {
  if (!isTrue(value)) return;
  if (name === undefined) {
    if (!keywords?.has('attribute')) raise('FilterArgumentError', 'map requires a filter argument');
    const extra = [...keywords.keys()].find((keyword) => keyword !== 'attribute' && keyword !== 'default');
    if (extra) raise('FilterArgumentError', `Unexpected keyword argument '${extra}'`);
    const get = getterOf(keywords.get('attribute') as Value, keywords.get('default'));
    for (const item of each(value)) yield get(item);
    return;
  }
  const filter = builtinNamed('filter', name);
  for (const item of each(value)) yield filter(spendOn(item), args, keywords);
}

function selector(wanted: boolean, byAttribute: boolean): Builtin {
  function* select(value: Value, args: Value[], keywords?: Keywords): Generator<Value, void> {
    if (!isTrue(value)) return;
    const [attribute, name, ...rest] = byAttribute ? args : [null, ...args];
    if (attribute === undefined) raise('FilterArgumentError', 'Missing parameter for attribute name');
    const get = getterOf(attribute);
    const test: Builtin = name === undefined ? isTrue : builtinNamed('test', name);
    for (const item of each(value)) if (test(get(item), rest, keywords) === wanted) yield item;
  }
  return (value, args, keywords) => new Stream(select(value, args, keywords));
}

const withDefault: Builtin = takes('default_value? boolean?', (value, fallback = '', ifFalse = false) =>
  value instanceof Undefined || (isTrue(ifFalse) && !isTrue(value)) ? fallback : value,
);

const FILTERS = table<Builtin>({
  ...TEXT_FILTERS,
  ...NUMBER_FILTERS,
  ...LIST_FILTERS,
  default: withDefault,
  d: withDefault,
  attr: takes('name', (value, name) => {
    requireDefined(value);
    const found = ownAttribute(value, textOf(strArgument(name)));
    return found === undefined ? new Undefined(name, value) : found;
  }),
  map: (value, args, keywords) => new Stream(map(value, args, keywords)),
  select: selector(true, false),
  reject: selector(false, false),
  selectattr: selector(true, true),
  rejectattr: selector(false, true),
});

const TESTS = table<Builtin>({
  ...VALUE_TESTS,
  filter: takes('', (name) => findBuiltin('filter', name) !== undefined),
  test: takes('', (name) => findBuiltin('test', name) !== undefined),
});
