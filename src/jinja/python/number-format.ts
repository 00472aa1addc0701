// What `%` and `str.format` share: a number laid out by a conversion type, flags, a width and a precision.
import { allowText } from '../budget';
import { raise, unsupported } from '../fault';
import { fixed, general, isNegative, scientific, significant } from './decimals';
import { toFloat, type Numeric } from './numbers';
import { printPrimitive } from './print';
import { pad } from './strings';
import { printedFrom, textOf } from './tracing';
import { Float, Traced, type Int, type Str, type Value } from './values';

export interface Layout {
  type: string;
  fill: string;
  /** `<`, `>`, `^`, or `=` to pad after the sign. */
  align: string;
  /** What a positive number starts with. */
  sign: string;
  alternate: boolean;
  width: number;
  grouping: string;
  precision?: number;
}

const RADIXES = new Map(Object.entries({ '': 10, d: 10, n: 10, b: 2, o: 8, x: 16, X: 16 }));

export function formatNumber(source: Value, value: Numeric, layout: Layout): Str {
  const { type, fill, align, width, grouping } = layout;
  const radix = value instanceof Float ? undefined : RADIXES.get(type);
  const negative = value instanceof Float ? isNegative(value.value) : value < 0;
  let body = radix ? integerDigits(value as Int, radix, layout.precision) : floatDigits(toFloat(value), layout);
  let prefix = (negative ? '-' : layout.sign) + (layout.alternate && radix && radix !== 10 ? `0${type}` : '');
  if (grouping) {
    if (fill === '0' && align === '=') unsupported('Zero padding together with digit grouping');
    const [whole, size] = radix && radix !== 10 ? [/^\w+/, 4] : [/^\d+/, 3];
    body = body.replace(whole, (digits) => inGroups(digits, size, grouping));
  }
  if (/[XEFG]/.test(type)) [prefix, body] = [prefix.toUpperCase(), body.toUpperCase()];
  const text = prefix + (align === '=' ? textOf(pad(body, width - prefix.length, '>', fill)) : body);
  return pad(source instanceof Traced ? printedFrom(source, text) : text, width, align, fill);
}

function inGroups(digits: string, size: number, separator: string): string {
  return digits.replace(/(?!^)./g, (digit, at: number) =>
    (digits.length - at) % size === 0 ? separator + digit : digit,
  );
}

function integerDigits(value: Int, radix: number, precision = 0): string {
  allowText(precision);
  return (radix === 10 ? printPrimitive(value) : value.toString(radix)).replace('-', '').padStart(precision, '0');
}

function floatDigits(value: number, { type, precision, alternate }: Layout): string {
  if (!/^[eEfFgGn%]?$/.test(type)) raise('ValueError', `Unknown format code '${type}' for object of type 'float'`);
  if (alternate) unsupported("The '#' flag on a float");
  const [shown, suffix] = type === '%' ? [value * 100, '%'] : [value, ''];
  if (!Number.isFinite(shown)) return (Number.isNaN(shown) ? 'nan' : 'inf') + suffix;
  if (/[fF%]/.test(type)) return fixed(shown, precision ?? 6) + suffix;
  if (/[eE]/.test(type)) return scientific(significant(value, (precision ?? 6) + 1));
  if (type === '' && precision === undefined) return general(significant(value), 16, '.0');
  const count = Math.max(1, precision ?? 6);
  const { digits, exponent } = significant(value, count);
  const trimmed = { digits: digits.replace(/(?<=.)0+$/, ''), exponent };
  return type === '' ? general(trimmed, count - 1, '.0') : general(trimmed, count, '');
}
