import { parseValue } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printJson } from '../json/print';
import type { Json } from '../json/value';

export const MODEL_FAILED = 'the model failed while it was answering';

/** The objects of what should be a list. Servers send `null` for an empty one, and Cohere streams a lone item bare. */
export function listOf<Item extends object>(value: Item | Item[] | null | undefined): Item[] {
  return (Array.isArray(value) ? value : [value]).filter(
    (item): item is Item => typeof item === 'object' && item !== null,
  );
}

let latest: { text: string; value: Json | undefined } | undefined;

/** Arguments as text. Those that came as an object are read again from the payload, for their exact numbers and order. */
export function argumentsText(value: unknown, payload: string, path: Path): unknown {
  if (typeof value !== 'object' || value === null) return value;
  // One payload may hold many calls.
  if (latest?.text !== payload) latest = { text: payload, value: parseValue(payload) };
  const exact = valueAt(latest.value, path);
  return exact === undefined ? JSON.stringify(value) : printJson(exact);
}
