import { spend, tooLarge } from '../budget';
import { raise, unsupported } from '../fault';
import type { ArithmeticOperator } from '../syntax/tree';
import { skipSpace, skipSpaceBack } from './characters';
import { fromRatio, isNegative, roundScaled, toRatio } from './decimals';
import { Float, plain, toInt, type Int, type Value } from './values';

export type Numeric = Int | Float;

const MAX_BITS = 2 ** 16;
const MAX_FLOAT_EXPONENT = 400;

/** Booleans count, as they do in Python. */
export function asNumeric(traced: Value): Numeric | undefined {
  const value = plain(traced);
  if (typeof value === 'number' || typeof value === 'bigint' || value instanceof Float) return value;
  return typeof value === 'boolean' ? Number(value) : undefined;
}

/** JavaScript compares a number with a bigint exactly. */
export function magnitude(value: Numeric): number | bigint {
  return value instanceof Float ? value.value : value;
}

export function toFloat(value: Numeric): number {
  if (value instanceof Float) return value.value;
  const float = Number(value);
  return Number.isFinite(float) ? float : raise('OverflowError', 'int too large to convert to float');
}

export function truncate(value: Numeric): Int {
  if (!(value instanceof Float)) return value;
  if (Number.isNaN(value.value)) raise('ValueError', 'cannot convert float NaN to integer');
  if (!Number.isFinite(value.value)) raise('OverflowError', 'cannot convert float infinity to integer');
  return toInt(BigInt(Math.trunc(value.value)));
}

export function negate(value: Numeric): Numeric {
  return value instanceof Float ? new Float(-value.value) : typeof value === 'bigint' ? -value : 0 - value;
}

export function calculate(operator: ArithmeticOperator, a: Numeric, b: Numeric): Numeric {
  const divides = operator === '/' || operator === '//' || operator === '%';
  if (divides && Number(magnitude(b)) === 0) raise('ZeroDivisionError', 'division by zero');
  if (a instanceof Float || b instanceof Float || (operator === '**' && b < 0)) {
    return new Float(ON_FLOATS[operator](toFloat(a), toFloat(b)));
  }
  if (typeof a === 'number' && typeof b === 'number' && operator !== '**') {
    const result = ON_FLOATS[operator](a, b);
    if (operator === '/') return new Float(result);
    if (Number.isSafeInteger(result) && operator !== '//') return result + 0;
  }
  return onIntegers(operator, BigInt(a), BigInt(b));
}

function bitsOf(value: bigint): number {
  return value >= -1n && value <= 1n ? 0 : value.toString(2).length;
}

function allowBits(count: number): void {
  spend(count >> 4);
  if (count > MAX_BITS) tooLarge(`builds a number of more than ${MAX_BITS} bits`);
}

function onIntegers(operator: ArithmeticOperator, a: bigint, b: bigint): Numeric {
  allowBits(operator === '**' ? bitsOf(a) * Number(b) : bitsOf(a) + bitsOf(b));
  switch (operator) {
    case '+':
      return toInt(a + b);
    case '-':
      return toInt(a - b);
    case '*':
      return toInt(a * b);
    case '**':
      return toInt(a ** b);
    case '%':
      return toInt(((a % b) + b) % b);
    case '//':
      return toInt((a - (((a % b) + b) % b)) / b);
    case '/': {
      const size = finite(fromRatio(a < 0 ? -a : a, b < 0 ? -b : b));
      return new Float(a < 0 !== b < 0 ? -size : size);
    }
  }
}

function finite(result: number): number {
  return Number.isFinite(result) ? result : raise('OverflowError', 'result too large for a float');
}

const ON_FLOATS: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => {
    const rest = a % b;
    if (rest === 0) return b < 0 ? -0 : 0;
    return rest < 0 !== b < 0 ? rest + b : rest;
  },
  '//': (a, b) => {
    const rest = a % b;
    const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
    if (quotient === 0) return isNegative(a / b) ? -0 : 0;
    return Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0);
  },
  '**': power,
};

/** JavaScript's `**` can be off in the last digit, so only powers that can be rounded correctly are offered. */
function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) raise('ZeroDivisionError', '0.0 cannot be raised to a negative power');
  if (exponent === 0.5 && base >= 0) return Math.sqrt(base + 0);
  const isExact = Number.isInteger(exponent) && Math.abs(exponent) <= MAX_FLOAT_EXPONENT && Number.isFinite(base);
  if (!isExact) unsupported(`Raising a float to the power ${exponent}`);
  spend(Math.abs(exponent) * 10);
  const [top, bottom] = toRatio(base);
  const times = BigInt(Math.abs(exponent));
  const size = exponent < 0 ? fromRatio(bottom ** times, top ** times) : fromRatio(top ** times, bottom ** times);
  return finite(isNegative(base) && exponent % 2 !== 0 ? -size : size);
}

export function round(value: Numeric, places: number): Numeric {
  if (value instanceof Float) {
    if (!Number.isFinite(value.value)) return value;
    const size = Number(`${roundScaled(toRatio(value.value), places)}e${-places}`);
    return new Float(isNegative(value.value) ? -size : size);
  }
  if (places >= 0) return value;
  const sign = value < 0 ? -1n : 1n;
  return toInt(sign * roundScaled([sign * BigInt(value), 1n], places) * 10n ** BigInt(-places));
}

const DIGIT = /\p{Nd}/u;

/** Trimmed, in lower case and without underscores. Python reads the digits of every script. */
function numberText(text: string): string | undefined {
  const trimmed = text.slice(skipSpace(text, 0), skipSpaceBack(text, text.length));
  const ascii = trimmed.toLowerCase().replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    spend(10);
    // Unicode keeps digits in runs from zero to nine.
    let value = 0;
    while (DIGIT.test(String.fromCodePoint(digit.codePointAt(0)! - value - 1))) value++;
    return String(value % 10);
  });
  return /(?<![\da-z])_|_(?![\da-z])/.test(ascii) ? undefined : ascii;
}

const PREFIXES = new Map(Object.entries({ '0b': 2, '0o': 8, '0x': 16 }));

export function parseInteger(text: string, base: number): Int | undefined {
  const [, sign, written = ''] = /^([-+]?)(\w+)$/.exec(numberText(text) ?? '') ?? [];
  const prefixBase = PREFIXES.get(written.slice(0, 2));
  const hasPrefix = prefixBase !== undefined && (base === 0 || base === prefixBase);
  const radix = hasPrefix ? prefixBase : base || 10;
  const digits = written.slice(hasPrefix ? 2 : 0).replaceAll('_', '');
  if (!digits || digits.length > 4300 || radix < 2 || radix > 36) return undefined;
  let value = 0n;
  for (const character of digits) {
    const digit = parseInt(character, radix);
    if (Number.isNaN(digit)) return undefined;
    value = value * BigInt(radix) + BigInt(digit);
  }
  return toInt(sign === '-' ? -value : value);
}

export function parseFloatText(text: string): Float | undefined {
  const written = numberText(text)?.replace(/(?<=\d)_(?=\d)/g, '') ?? '';
  if (/^[-+]?nan$/.test(written)) return new Float(NaN);
  if (/^[-+]?inf(inity)?$/.test(written)) return new Float(written.startsWith('-') ? -Infinity : Infinity);
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/.test(written) ? new Float(Number(written)) : undefined;
}
