// Floats to and from decimal digits, rounded as Python rounds: from the exact binary value, with ties to even.
import { spend, tooLarge } from '../budget';

const MAX_DIGITS = 5000;

/** The size of a finite float, exactly, as a numerator and a denominator. */
export function toRatio(value: number): [bigint, bigint] {
  let numerator = Math.abs(value);
  let shift = 0n;
  for (; !Number.isInteger(numerator); shift++) numerator *= 2;
  return [BigInt(numerator), 1n << shift];
}

/** The float nearest to a positive ratio. */
export function fromRatio(numerator: bigint, denominator: bigint): number {
  spend(100);
  // Enough places to hold any tie between two floats exactly. A last 1 stands for whatever remains.
  const places = 1100;
  const scaled = numerator * 10n ** BigInt(places);
  return Number(`${scaled / denominator}${scaled % denominator ? 1 : 0}e-${places + 1}`);
}

/** The ratio times 10 ** places, rounded to a whole number. */
export function roundScaled([numerator, denominator]: [bigint, bigint], places: number): bigint {
  if (Math.abs(places) > MAX_DIGITS) tooLarge(`asks for more than ${MAX_DIGITS} digits`);
  spend(10 + Math.abs(places));
  const scale = 10n ** BigInt(Math.abs(places));
  const [top, bottom] = places < 0 ? [numerator, denominator * scale] : [numerator * scale, denominator];
  const [whole, twiceRest] = [top / bottom, (top % bottom) * 2n];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** Like `%.Nf`, without the sign. */
export function fixed(value: number, places: number): string {
  const digits = String(roundScaled(toRatio(value), places)).padStart(places + 1, '0');
  return places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** Significant digits, and the power of ten of the first. */
export interface Digits {
  digits: string;
  exponent: number;
}

/** Without a `count`, the fewest digits that identify the float. */
export function significant(value: number, count?: number): Digits {
  const [mantissa, power] = Math.abs(value)
    .toExponential(count === undefined ? undefined : 100)
    .split('e');
  const exponent = Number(power);
  if (count === undefined) return { digits: mantissa!.replace('.', ''), exponent };
  const digits = String(roundScaled(toRatio(value), count - 1 - exponent)).padStart(count, '0');
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

export function scientific({ digits, exponent }: Digits): string {
  const power = `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return `${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}e${power}`;
}

/** Positional notation, or scientific for a small number and from `10 ** limit` up. */
export function general({ digits, exponent }: Digits, limit: number, wholeSuffix: string): string {
  if (exponent < -4 || exponent >= limit) return scientific({ digits, exponent });
  if (exponent < 0) return `0.${'0'.repeat(-exponent - 1)}${digits}`;
  const fraction = digits.slice(exponent + 1);
  return digits.slice(0, exponent + 1).padEnd(exponent + 1, '0') + (fraction ? `.${fraction}` : wholeSuffix);
}

export function printFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  return (isNegative(value) ? '-' : '') + (Number.isFinite(value) ? general(significant(value), 16, '.0') : 'inf');
}
