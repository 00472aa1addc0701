import { ExactNumber, isObject, type Json } from './value';

/** Equality by meaning: key order does not count, `1.0` equals `1`, and big integers compare digit for digit. */
export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b || a === undefined || b === undefined || typeof a === 'string' || typeof b === 'string') return a === b;
  if (isObject(a))
    return isObject(b) && a.size === b.size && [...a].every(([key, value]) => isEqual(value, b.get(key)));
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => isEqual(item, b[i]));
  return canonicalText(a) === canonicalText(b);
}

/** Whether `whole` has every key of `part`, at any depth. Lists must match element for element. */
export function isSubset(part: Json, whole: Json | undefined): boolean {
  if (isObject(part)) return isObject(whole) && [...part].every(([key, value]) => isSubset(value, whole.get(key)));
  if (!Array.isArray(part)) return isEqual(part, whole);
  return Array.isArray(whole) && whole.length === part.length && part.every((item, i) => isSubset(item, whole[i]));
}

/** One text for all values that are equal. Hashes of it are stored in users' files, so its form must not change. */
export function canonicalText(value: Json): string {
  if (value instanceof ExactNumber) return canonicalNumber(value.text);
  if (typeof value === 'number') return canonicalNumber(String(value));
  if (Array.isArray(value)) return `[${value.map(canonicalText).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = [...value.keys()].sort().map((key) => `${JSON.stringify(key)}:${canonicalText(value.get(key)!)}`);
  return `{${members.join()}}`;
}

function canonicalNumber(text: string): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] = /^(-?)(\d*)\.?(\d*)(?:e([-+]?\d+))?/i.exec(text)!;
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return end === 0 ? '0' : `${sign}${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}
