import { visit } from 'jsonc-parser';
import { numberFromText, type Json, type JsonObject } from './value';

export const MAX_DEPTH = 256;
/** An empty object is three bytes of text and some 200 of memory, so a limit on size alone would not do. */
export const MAX_VALUES = 5_000_000;

export interface WellFormed {
  value: Json;
  hasRepeatedKeys: boolean;
}

/** Thrown to end the reading, since the parser would go on past a fault. */
const FAULT = new Error('The text is not well formed.');

/**
 * Reads a text that has no fault, and gives `undefined` for any other. `JSON.parse` would lose numbers and key order,
 * and most readers need only the value, not a tree with positions. `lenient` allows comments and trailing commas.
 */
export function readWellFormed(text: string, lenient: boolean): WellFormed | undefined {
  const root: Json[] = [];
  const open: (Json[] | JsonObject)[] = [root];
  let key = '';
  let count = 0;
  let hasRepeatedKeys = false;
  const fail = (): never => {
    throw FAULT;
  };
  const add = (value: Json): void => {
    if (open.length > MAX_DEPTH + 1 || ++count > MAX_VALUES) fail();
    const parent = open.at(-1)!;
    if (Array.isArray(parent)) return void parent.push(value);
    hasRepeatedKeys ||= parent.has(key);
    parent.set(key, value);
  };
  const begin = (container: Json[] | JsonObject): void => {
    add(container);
    open.push(container);
  };
  try {
    visit(
      text.replace(/^\uFEFF/, ' '),
      {
        onObjectBegin: () => begin(new Map()),
        onArrayBegin: () => begin([]),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty: (name) => void (key = name),
        onLiteralValue: (value, at, length) =>
          add(typeof value === 'number' ? numberFromText(text.slice(at, at + length)) : (value as Json)),
        onError: fail,
      },
      { allowTrailingComma: lenient, disallowComments: !lenient },
    );
  } catch (error) {
    if (error === FAULT) return undefined;
    throw error;
  }
  return { value: root[0]!, hasRepeatedKeys };
}
