// The SDK works on plain values, which round big numbers and reorder keys. So users' values cross it as JSON text.
import { parseValue } from '../../json/parse';
import { valueAt, withValueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asObject, asString, isObject, toPlain, type Json, type JsonObject } from '../../json/value';

const EXACT = 'chatfile/exact';

/** A call's arguments twice: as plain values, from which the SDK makes headers, and as the text to send. */
export function wrap(args: JsonObject): { arguments: Record<string, unknown>; _meta: Record<string, string> } {
  return { arguments: toPlain(args) as Record<string, unknown>, _meta: { [EXACT]: printJson(args) } };
}

/** A message as the SDK printed it, with wrapped arguments put back as they were. */
export function toWire(text: string): string {
  const message = parseValue(text);
  const params = new Map(asObject(valueAt(message, ['params'])));
  const meta = new Map(asObject(params.get('_meta')));
  const exact = asString(meta.get(EXACT));
  if (exact === undefined) return text;
  meta.delete(EXACT);
  params.set('arguments', parseValue(exact)!).set('_meta', meta);
  if (meta.size === 0) params.delete('_meta');
  return printJson(withValueAt(message, ['params'], params));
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
