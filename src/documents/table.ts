import path from 'node:path';
import { parseDocument } from '../json/parse';
import { splitRecords } from '../json/records';
import { ok, type Result } from '../common/result';
import { isObject, type Json, type JsonObject } from '../json/value';
import { parseDelimited } from './delimited';
import {
  checkReadable,
  faultIn,
  problemOf,
  readPlainText,
  unreadable,
  withPlainLineEnds,
  type FileProblem,
} from './file-text';

/** A row is made when it is asked for, since a Map for each would take twenty times the file's size. */
export interface Table {
  columns: string[];
  rowCount: number;
  /** The cells of CSV and TSV are all text, so `007` and `1.50` stay as written. */
  row(index: number): JsonObject;
  cell(index: number, column: string): Json;
  /** The line that each row starts on, from 1, unless the file is one JSON value. */
  lines?: number[];
  headerLine?: number;
  delimiter?: string;
}

export type TableResult = Result<Table, FileProblem>;

export function rowsOf(table: Table): JsonObject[] {
  return Array.from({ length: table.rowCount }, (_, index) => table.row(index));
}

/** `knownColumns` settle which row is the header, where a title could pass for one. */
export async function readTable(file: string, knownColumns: string[] = [], encoding?: string): Promise<TableResult> {
  try {
    await checkReadable(file);
    return parseTable(await readPlainText(file, encoding), file, knownColumns);
  } catch (error) {
    return problemOf(error);
  }
}

/** The name's extension says whether the text is JSON. Any other text shows its own separator. */
export function parseTable(text: string, fileName: string, knownColumns: string[] = []): TableResult {
  const extension = path.extname(fileName).toLowerCase();
  if (['.json', '.jsonc'].includes(extension)) return parseJsonTable(text);
  if (['.jsonl', '.ndjson'].includes(extension)) return parseJsonLines(text);
  return parseDelimited(withPlainLineEnds(text), extension === '.tsv' ? '\t' : ',', knownColumns);
}

function parseJsonTable(text: string): TableResult {
  const { value, problems } = parseDocument(text);
  if (problems[0]) return unreadable(faultIn(text, problems[0]));
  if (Array.isArray(value)) return tableOf(value);
  const lists = isObject(value) ? [...value].filter((entry): entry is [string, Json[]] => Array.isArray(entry[1])) : [];
  const first = lists[0]?.[1];
  if (lists.length === 1 && first!.every(isObject)) return tableOf(first);
  const isByColumn = isObject(value) && lists.length === value.size;
  if (first && isByColumn && lists.every(([, cells]) => cells.length === first.length && !cells.some(isObject))) {
    return tableOf(first.map((_, row) => new Map(lists.map(([column, cells]) => [column, cells[row]!]))));
  }
  return unreadable('it is not a list of objects, nor an object with a list of the same length for each column');
}

function parseJsonLines(text: string): TableResult {
  const texts: string[] = [];
  const lines: number[] = [];
  const columns = new Set<string>();
  for (const record of splitRecords(text)) {
    const { value, problems } = parseDocument(record.text);
    if (problems[0]) return unreadable(faultIn(record.text, problems[0], record.line));
    if (Array.isArray(value) && texts.length === 0)
      return unreadable('it holds a list, so its name should end in .json');
    if (!isObject(value)) return notAnObject(texts.length);
    for (const column of value.keys()) columns.add(column);
    texts.push(record.text);
    lines.push(record.line);
  }
  return ok({
    ...objectTable(columns, texts.length, (index) => parseDocument(texts[index]!).value as JsonObject),
    lines,
  });
}

function tableOf(rows: Json[]): TableResult {
  if (!rows.every(isObject)) return notAnObject(rows.findIndex((row) => !isObject(row)));
  const columns = new Set<string>();
  for (const row of rows) for (const column of row.keys()) columns.add(column);
  return ok(objectTable(columns, rows.length, (index) => rows[index]!));
}

function objectTable(columns: Set<string>, rowCount: number, row: Table['row']): Table {
  return { columns: [...columns], rowCount, row, cell: (index, column) => row(index).get(column) ?? null };
}

function notAnObject(index: number): TableResult {
  return unreadable(`row ${index + 1} is not an object`);
}
