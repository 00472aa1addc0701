import { allowItems, spend, tooLarge } from '../budget';
import { raise, unsupported } from '../fault';
import type { ArithmeticOperator } from '../syntax/tree';
import { asNumeric, calculate, type Numeric } from './numbers';
import { formatWithPercent } from './percent-format';
import { escapeHtml, requireDefined } from './print';
import { repeat } from './strings';
import { concat, withMarkup } from './tracing';
import { isMarkup, isStr, Sequence, toIndex, typeName, type Value } from './values';

function isListOrTuple(value: Value): value is Sequence & { type: 'list' | 'tuple' } {
  return value instanceof Sequence && (value.type === 'list' || value.type === 'tuple');
}

export function add(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  if (isStr(a) && isStr(b)) {
    return isMarkup(a) || isMarkup(b) ? withMarkup(concat([escapeHtml(a), escapeHtml(b)]), true) : concat([a, b]);
  }
  if (isListOrTuple(a) && isListOrTuple(b) && a.type === b.type) {
    allowItems(a.items.length + b.items.length);
    spend((a.items.length + b.items.length) >> 3);
    return new Sequence(a.items.concat(b.items), a.type);
  }
  if (!isStr(a) && !isListOrTuple(a)) return onNumbers('+', a, b);
  requireDefined(b);
  return raise('TypeError', `can only concatenate ${typeName(a)} (not "${typeName(b)}") to ${typeName(a)}`);
}

function multiply(a: Value, b: Value): Value {
  const [subject, times] = isStr(a) || isListOrTuple(a) ? [a, b] : [b, a];
  if (!isStr(subject) && !isListOrTuple(subject)) return onNumbers('*', a, b);
  requireDefined(times);
  if (Math.abs(toIndex(times)) >= 2 ** 63) tooLarge('repeats a value more often than Python can count');
  const count = Math.max(0, toIndex(times));
  if (isStr(subject)) return repeat(subject, count);
  const length = subject.items.length * count;
  allowItems(length);
  spend(length);
  let items = subject.items;
  while (items.length < length) items = items.concat(items);
  return new Sequence(items.slice(0, length), subject.type);
}

export function operate(operator: ArithmeticOperator, a: Value, b: Value): Value {
  if (operator === '+') return add(a, b);
  if (operator === '*') return multiply(a, b);
  return operator === '%' && isStr(a) ? formatWithPercent(a, b) : onNumbers(operator, a, b);
}

function onNumbers(operator: ArithmeticOperator, a: Value, b: Value): Numeric {
  const x = asNumeric(a);
  const y = asNumeric(b);
  if (x !== undefined && y !== undefined) return calculate(operator, x, y);
  const isSetLike = (value: Value): boolean => ['dict_keys', 'dict_items'].includes(typeName(value));
  requireDefined(a);
  if (operator === '-' && (isSetLike(a) || isSetLike(b))) unsupported('Subtracting sets, whose order Python varies,');
  requireDefined(b);
  return raise('TypeError', `unsupported operand type(s) for ${operator}: '${typeName(a)}' and '${typeName(b)}'`);
}

export function numericOperand(value: Value, operation: string): Numeric {
  return asNumeric(value) ?? raise('TypeError', `bad operand type for ${operation}: '${typeName(value)}'`);
}
