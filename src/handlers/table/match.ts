import type { Table } from '../../documents/table';
import { canonicalText } from '../../json/compare';
import { memoize } from '../../common/memo';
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

/** The sign in `$12.50`, `-$5` or `12,50 €`. */
const CURRENCY = /(?<=^-?)\p{Sc} ?| ?\p{Sc}$/u;

const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

const KEYS = {
  text: (cell) => (cell === null ? '' : printAsText(cell).normalize('NFKC').trim().toLowerCase()),
  boolean: (cell) => printAsText(cell).toLowerCase(),
  number: numberIn,
  structure: canonicalText,
} satisfies Record<string, KeyOf>;

const knownKeys = memoize<Table, Map<string, (string | undefined)[]>>(() => new Map());

/** The rows, in order, whose cells equal every value. Text is equal in any case and width, as in a spreadsheet's look-up. */
export function* rowsWhere(table: Table, conditions: Condition[]): Iterable<JsonObject> {
  const tests = conditions.map(({ column, value }) => ({
    wanted: KEYS[typeOf(value)](value),
    keys: columnKeys(table, column, typeOf(value)),
  }));
  const [first] = tests;
  const next = (from: number): number => (first ? first.keys.indexOf(first.wanted, from) : from);
  for (let index = next(0); index >= 0 && index < table.rowCount; index = next(index + 1)) {
    if (tests.every(({ wanted, keys }) => keys[index] === wanted)) yield table.row(index);
  }
}

/** Worked out once for each column that is searched, so that later calls only compare. */
function columnKeys(table: Table, column: string, type: keyof typeof KEYS): (string | undefined)[] {
  const known = knownKeys(table);
  const name = `${type} ${column}`;
  const keyAt = (_: unknown, index: number): string | undefined => KEYS[type](table.cell(index, column));
  if (!known.has(name)) known.set(name, Array.from({ length: table.rowCount }, keyAt));
  return known.get(name)!;
}

function typeOf(value: Json): keyof typeof KEYS {
  if (value === null || typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  return asNumber(value) === undefined ? 'structure' : 'number';
}

function numberIn(cell: Json): string | undefined {
  let text = printAsText(cell).normalize('NFKC').trim().replace(CURRENCY, '');
  if (GROUPED.test(text)) text = text.replace(/[, '’]/g, '');
  else if (DECIMAL_COMMA.test(text)) text = text.replace(/[. ]/g, '').replace(',', '.');
  return NUMBER.test(text) ? canonicalText(new ExactNumber(text)) : undefined;
}

/** Why a row may have been missed for its spelling. It quotes no cell, since the model may not be meant to see them. */
export function spellingHint(table: Table, { column, value }: Condition): string | undefined {
  const isNumber = typeOf(value) === 'number';
  if (!isNumber && !ISO_DATE.test(KEYS.text(value))) return undefined;
  const isOdd = (cell: string): boolean => cell !== '' && !(isNumber ? numberIn(cell) : ISO_DATE.test(cell));
  const opening = Array.from({ length: Math.min(table.rowCount, 1000) }, (_, index) => table.cell(index, column));
  const index = opening.map(KEYS.text).findIndex(isOdd);
  if (index < 0) return undefined;
  const place = table.lines ? `On line ${table.lines[index]}` : `In row ${index + 1}`;
  return `${place}, "${column}" is not ${isNumber ? 'a plain number' : 'written as YYYY-MM-DD'}, so it matches only the same text.`;
}
