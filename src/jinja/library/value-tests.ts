import { toPointer } from '../../json/path';
import { unsupported } from '../fault';
import { isIterable } from '../python/collections';
import { COMPARISONS, equals } from '../python/compare';
import { asNumeric } from '../python/numbers';
import { operate } from '../python/operators';
import { toStr } from '../python/print';
import { takes, type Builtin } from '../python/signature';
import { isLower, isUpper } from '../python/strings';
import { originOf, textOf } from '../python/tracing';
import { Dict, Float, isInstance, isMarkup, isStr, plain, Sequence, Traced, typeName } from '../python/values';
import { Undefined, type Value } from '../python/values';
import type { ComparisonOperator } from '../syntax/tree';

const is = (test: (value: Value) => boolean): Builtin => takes('', test);
const comparison = (operator: ComparisonOperator): Builtin => takes('_', COMPARISONS[operator]);

function isSame(a: Value, b: Value): boolean {
  const value = plain(a);
  if (typeName(a) !== typeName(b)) return false;
  if (a instanceof Dict && b instanceof Dict) return a.source === b.source;
  // Reading a variable twice gives two wrappers for what Python holds as one object.
  const [here, there] = [originOf(a), originOf(b)];
  if (here && there && here.key === there.key && toPointer(here.path) === toPointer(there.path)) return true;
  if (typeof value === 'object' && !(value instanceof Float)) return value === plain(b);
  if (!equals(a, b)) return false;
  const isShared =
    typeof value === 'boolean' || value === '' || (typeof value === 'number' && value >= -5 && value <= 256);
  return isShared || (a instanceof Traced && a === b) || unsupported("'sameas' between equal texts or large numbers");
}

function isCallable(traced: Value): boolean {
  const value = plain(traced);
  return value instanceof Undefined || (isInstance(value) && value.call !== undefined);
}

export const VALUE_TESTS: Record<string, Builtin> = {
  defined: is((value) => !(value instanceof Undefined)),
  undefined: is((value) => value instanceof Undefined),
  none: is((value) => plain(value) === null),
  true: is((value) => plain(value) === true),
  false: is((value) => plain(value) === false),
  boolean: is((value) => typeof plain(value) === 'boolean'),
  integer: is((value) => typeName(value) === 'int'),
  float: is((value) => plain(value) instanceof Float),
  number: is((value) => asNumeric(value) !== undefined),
  string: is(isStr),
  mapping: is((value) => value instanceof Dict),
  iterable: is(isIterable),
  sequence: is((value) =>
    value instanceof Sequence ? !value.isView : isStr(value) || value instanceof Dict || value instanceof Undefined,
  ),
  callable: is(isCallable),
  escaped: is(isMarkup),
  lower: is((value) => isLower(textOf(toStr(value)))),
  upper: is((value) => isUpper(textOf(toStr(value)))),
  odd: is((value) => equals(operate('%', value, 2), 1)),
  even: is((value) => equals(operate('%', value, 2), 0)),
  divisibleby: takes('num', (value, divisor) => equals(operate('%', value, divisor), 0)),
  sameas: takes('other', isSame),
  in: takes('seq', COMPARISONS.in),
  '==': comparison('=='),
  eq: comparison('=='),
  equalto: comparison('=='),
  '!=': comparison('!='),
  ne: comparison('!='),
  '<': comparison('<'),
  lt: comparison('<'),
  lessthan: comparison('<'),
  '<=': comparison('<='),
  le: comparison('<='),
  '>': comparison('>'),
  gt: comparison('>'),
  greaterthan: comparison('>'),
  '>=': comparison('>='),
  ge: comparison('>='),
};
