import { randomUUID } from 'node:crypto';
import { parseValue } from '../../json/parse';
import { ExactNumber, isObject, type Json } from '../../json/value';

/** As `JSON.parse`, but an integer that a number cannot hold becomes a BigInt. */
export function toJavaScript(text: string): unknown {
  return convert(parseValue(text)!);
}

function convert(value: Json): unknown {
  if (value instanceof ExactNumber) return /^-?[1-9]\d*$/.test(value.text) ? BigInt(value.text) : Number(value.text);
  if (Array.isArray(value)) return value.map(convert);
  return isObject(value) ? Object.fromEntries([...value].map(([key, member]) => [key, convert(member)])) : value;
}

// Node 20 has no JSON.rawJSON, so a BigInt travels as a marked string, and the marks are then taken off.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"|(?<=")${MARK}:`, 'g');

/** As `JSON.stringify`, but a BigInt keeps its digits, a Map is an object in its own order, and a Set is a list. */
export function fromJavaScript(result: unknown): string {
  const text = JSON.stringify(result, (_, value: unknown) => {
    if (typeof value === 'bigint') return MARK + value;
    if (value instanceof Set) return [...(value as Set<unknown>)];
    if (!(value instanceof Map)) return value;
    return Object.fromEntries([...value].map(([key, member]) => [`${MARK}:${key}`, member as unknown]));
  }) as string | undefined;
  return text?.replace(MARKED, '$1') ?? 'null';
}
