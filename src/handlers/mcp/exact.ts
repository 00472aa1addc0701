// The SDK works on plain values, which round big numbers and reorder keys. So users' values cross it as JSON text.
import { parseValue } from '../../json/parse';
import { valueAt, withValueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asString, isObject, type Json } from '../../json/value';

const EXACT = 'chatfile/exact';

export function wrap(value: Json): Record<string, string> {
  return { [EXACT]: printJson(value) };
}

/** A message as the SDK printed it, with wrapped arguments put back as they were. */
export function toWire(text: string): string {
  const message = parseValue(text);
  const exact = asString(valueAt(message, ['params', 'arguments', EXACT]));
  return exact === undefined ? text : printJson(withValueAt(message, ['params', 'arguments'], parseValue(exact)!));
}

/** A message from the server, whose result now carries its own text. */
export function fromWire(text: string): string {
  const message = parseValue(text);
  const result = valueAt(message, ['result']);
  return isObject(result) ? printJson(withValueAt(message, ['result', '_meta', EXACT], printJson(result))) : text;
}

export function unwrap(result: { _meta?: Record<string, unknown> }): Json {
  const exact = result._meta?.[EXACT];
  return parseValue(typeof exact === 'string' ? exact : JSON.stringify(result)) ?? null;
}
