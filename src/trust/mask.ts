import { printJson } from '../json/print';
import { isObject, type Json } from '../json/value';

export type Mask = (text: string) => string;

const MASKED = '***';

/** A shorter value is a flag or a version, and masking it would garble every result. */
const SHORTEST_SECRET = 4;

/** What people give a server that wants no key. These are no secrets, and results hold them as ordinary words. */
const PLACEHOLDER = /^(?:none|null|true|false|empty|dummy|test|local|ollama|lm-?studio|vllm)$/i;

export function createMask(secrets: Iterable<string | undefined>): Mask {
  const spellings = spellingsOf(secrets);
  return (text) => spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASKED), text);
}

/** Each secret as it is, and as JSON or a URL would spell it. The longest come first, since one may hold another. */
export function spellingsOf(secrets: Iterable<string | undefined>): string[] {
  const spellings = [...secrets]
    // Logs come a line at a time.
    .flatMap((secret = '') => [secret, ...secret.split('\n')])
    .map((secret) => secret.trim().toWellFormed())
    .filter((secret) => secret.length >= SHORTEST_SECRET && !PLACEHOLDER.test(secret))
    .flatMap((secret) => {
      const escaped = JSON.stringify(secret).slice(1, -1);
      return [secret, escaped, escaped.replaceAll('/', '\\/'), encodeURIComponent(secret)];
    });
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Masks inside strings, keys and numbers, so that the result is still JSON. */
export function maskJson(value: Json, mask: Mask): Json {
  if (typeof value === 'string') return mask(value);
  if (Array.isArray(value)) return value.map((item) => maskJson(item, mask));
  if (isObject(value)) return new Map([...value].map(([key, member]) => [mask(key), maskJson(member, mask)]));
  if (value === null || typeof value === 'boolean') return value;
  const digits = printJson(value);
  return mask(digits) === digits ? value : mask(digits);
}
