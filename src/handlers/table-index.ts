import type { Table } from '../documents/table';
import { canonicalText } from '../json/compare';
import { memoize } from '../json/memo';
import { printAsText } from '../json/print';
import { asNumber, ExactNumber, type Json, type JsonObject } from '../json/value';

export interface Condition {
  column: string;
  value: Json;
}

/** Cells that are equal to one argument have one key. */
type KeyOf = (cell: Json, table: Table) => string | undefined;

/** No leading zeros: `007` is an id, not seven. */
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

/** With three digits after it, a comma may mark thousands. */
const DECIMAL_COMMA = /^-?\d+,(?!\d{3}$)\d+$/;

const KEYS = {
  text: (cell) => (cell === null ? '' : printAsText(cell).trim().normalize()),
  boolean: (cell) => printAsText(cell).toLowerCase(),
  number: (cell, { delimiter = ',' }) => {
    const written = printAsText(cell);
    const text = delimiter !== ',' && DECIMAL_COMMA.test(written) ? written.replace(',', '.') : written;
    return NUMBER.test(text) ? canonicalText(new ExactNumber(text)) : undefined;
  },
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
      const key = keyOf(row.get(column) ?? null, table);
      if (index.has(key)) index.get(key)!.push(row);
      else index.set(key, [row]);
    }
  }
  return index.get(keyOf(value, table)) ?? [];
}

function typeOf(value: Json): keyof typeof KEYS {
  if (value === null || typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  return asNumber(value) === undefined ? 'structure' : 'number';
}
