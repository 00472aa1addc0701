import type { Table } from '../../documents/table';
import { canonicalText } from '../../json/compare';
import { memoize } from '../../json/memo';
import { printAsText } from '../../json/print';
import { asNumber, ExactNumber, type Json, type JsonObject } from '../../json/value';

interface Condition {
  column: string;
  value: Json;
}

/** Cells that are equal to one argument have one key. */
type KeyOf = (cell: Json) => string | undefined;

/** No leading zeros: `007` is an id, not seven. */
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

/** `1,250.50` and `1 250`. A lone comma before three digits may be a decimal one, so `1,250` is no number. */
const GROUPED = /^(?!-?\d+,\d{3}$)-?\d{1,3}(?:[, '’]\d{3})+(?:\.\d+)?$/;

/** `1250,5` and `1.250,50`. */
const DECIMAL_COMMA = /^(?!-?\d+,\d{3}$)-?(?:\d+|\d{1,3}(?:[. ]\d{3})+),\d+$/;

const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

const KEYS = {
  text: (cell) => (cell === null ? '' : printAsText(cell).trim().normalize()),
  boolean: (cell) => printAsText(cell).toLowerCase(),
  number: numberIn,
  structure: canonicalText,
} satisfies Record<string, KeyOf>;

const indexesOf = memoize<Table, Map<string, Map<string | undefined, JsonObject[]>>>(() => new Map());

/** The rows, in order, whose cells equal every value. */
export function rowsWhere(table: Table, conditions: Condition[]): JsonObject[] {
  const [fewest = table.rows, ...others] = conditions
    .map((condition) => rowsMatching(table, condition))
    .sort((a, b) => a.length - b.length);
  return others.reduce((rows, other) => rows.filter((row) => asSet(other).has(row)), fewest);
}

const asSet = memoize((rows: JsonObject[]) => new Set(rows));

function rowsMatching(table: Table, { column, value }: Condition): JsonObject[] {
  const type = typeOf(value);
  const keyOf: KeyOf = KEYS[type];
  const indexes = indexesOf(table);
  let index = indexes.get(`${type} ${column}`);
  if (!index) {
    indexes.set(`${type} ${column}`, (index = new Map<string | undefined, JsonObject[]>()));
    for (const row of table.rows) {
      const key = keyOf(row.get(column) ?? null);
      if (index.has(key)) index.get(key)!.push(row);
      else index.set(key, [row]);
    }
  }
  return index.get(keyOf(value)) ?? [];
}

function typeOf(value: Json): keyof typeof KEYS {
  if (value === null || typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  return asNumber(value) === undefined ? 'structure' : 'number';
}

function numberIn(cell: Json): string | undefined {
  let text = printAsText(cell).normalize('NFKC').trim();
  if (GROUPED.test(text)) text = text.replace(/[, '’]/g, '');
  else if (DECIMAL_COMMA.test(text)) text = text.replace(/[. ]/g, '').replace(',', '.');
  return NUMBER.test(text) ? canonicalText(new ExactNumber(text)) : undefined;
}

/** Why a row may have been missed for its spelling. It quotes no cell, since the model may not be meant to see them. */
export function spellingHint({ rows, lines }: Table, { column, value }: Condition): string | undefined {
  const isNumber = typeOf(value) === 'number';
  if (!isNumber && !ISO_DATE.test(KEYS.text(value))) return undefined;
  const isOdd = (cell: string): boolean => cell !== '' && !(isNumber ? numberIn(cell) : ISO_DATE.test(cell));
  const index = rows.slice(0, 1000).findIndex((row) => isOdd(KEYS.text(row.get(column) ?? null)));
  if (index < 0) return undefined;
  const place = lines ? `On line ${lines[index]}` : `In row ${index + 1}`;
  return `${place}, "${column}" is not ${isNumber ? 'a plain number' : 'written as YYYY-MM-DD'}, so it matches only the same text.`;
}
