import { raise } from '../fault';
import { fixed, isNegative } from '../python/decimals';
import { asNumeric, calculate, magnitude, negate, parseFloatText, parseInteger } from '../python/numbers';
import { round, toFloat, truncate } from '../python/numbers';
import { numericOperand } from '../python/operators';
import { requireDefined } from '../python/print';
import { takes, type Builtin } from '../python/signature';
import { Float, isTrue, plain, toIndex, typeName, type Value } from '../python/values';

/** Python's float(), or `undefined` where that raises. */
function asFloat(value: Value): Float | undefined {
  requireDefined(value);
  const text = plain(value);
  if (typeof text === 'string') return parseFloatText(text);
  const number = asNumeric(value);
  return number === undefined ? undefined : new Float(toFloat(number));
}

function int(value: Value, fallback: Value = 0, base: Value = 10): Value {
  if (typeName(value) === 'int') return value;
  const text = plain(value);
  const radix = asNumeric(base);
  const parsed = typeof text === 'string' && typeof radix === 'number' ? parseInteger(text, radix) : undefined;
  if (parsed !== undefined) return parsed;
  const float = asFloat(value);
  if (!float || Number.isNaN(float.value) || (typeof text === 'string' && !Number.isFinite(float.value)))
    return fallback;
  return truncate(float);
}

function roundBy(value: Value, precision: Value = 0, how: Value = 'common'): Value {
  const method = plain(how);
  if (method === 'common') {
    const number = numericOperand(value, 'round()');
    return plain(precision) === null ? truncate(round(number, 0)) : round(number, toIndex(precision));
  }
  if (method !== 'ceil' && method !== 'floor') raise('FilterArgumentError', 'method must be common, ceil or floor');
  requireDefined(value);
  const scale = calculate('**', 10, numericOperand(precision, 'round()'));
  const scaled = calculate('*', numericOperand(value, 'round()'), scale);
  return calculate('/', scaled instanceof Float ? truncate(new Float(Math[method](scaled.value))) : scaled, scale);
}

function filesizeformat(value: Value, binary: Value = false): Value {
  const size = asFloat(value) ?? raise(typeName(value) === 'str' ? 'ValueError' : 'TypeError', 'not a number');
  const base = isTrue(binary) ? 1024 : 1000;
  if (size.value === 1) return '1 Byte';
  if (size.value < base) return `${truncate(size)} Bytes`;
  const unitAbove = (power: number): bigint => BigInt(base) ** BigInt(power + 1);
  let power = 1;
  while (power < 8 && !(size.value < unitAbove(power))) power++;
  const amount = (base * size.value) / Number(unitAbove(power));
  const unit = isTrue(binary) ? `${' KMGTPEZY'[power]}iB` : `${' kMGTPEZY'[power]}B`;
  return `${Number.isFinite(amount) ? fixed(amount, 1) : Number.isNaN(amount) ? 'nan' : 'inf'} ${unit}`;
}

export const NUMBER_FILTERS: Record<string, Builtin> = {
  int: takes('default? base?', int),
  float: takes('default?', (value, fallback = new Float(0)) =>
    typeName(value) === 'float' ? value : (asFloat(value) ?? fallback),
  ),
  abs: takes('', (value) => {
    const number = numericOperand(value, 'abs()');
    return isNegative(Number(magnitude(number))) ? negate(number) : number;
  }),
  round: takes('precision? method?', roundBy),
  filesizeformat: takes('binary?', filesizeformat),
};
