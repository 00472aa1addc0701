import { stat } from 'node:fs/promises';
import path from 'node:path';
import { parseDocument } from '../json/parse';
import { readTextFile, whyUnreadable } from '../json/text-file';
import { isObject, type Json, type JsonObject } from '../json/value';
import { parseDelimited } from './delimited';

export interface Table {
  columns: string[];
  /** The cells of CSV and TSV are all text, so `007` and `1.50` stay as written. */
  rows: JsonObject[];
  /** For CSV and TSV: the line that each row starts on, from 1. */
  lines?: number[];
  headerLine?: number;
  delimiter?: string;
}

/** `problem` follows "Cannot read FILE: ", and has no full stop. */
export type TableOrProblem = Table | { problem: string };

/** A table takes some 25 times its size in memory. */
const MAX_TABLE_MB = 50;

/** `knownColumns` settle which row is the header, where a title could pass for one. */
export async function readTable(file: string, knownColumns: string[] = []): Promise<TableOrProblem> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return { problem: 'it is not a file' };
    if (stats.size > MAX_TABLE_MB * 1e6) return { problem: `it is larger than the limit of ${MAX_TABLE_MB} MB` };
    if (/\.(xlsx?|ods|numbers)$/i.test(file)) return { problem: 'it is a workbook; save the sheet as CSV UTF-8' };
    return parseTable(await readTextFile(file), file, knownColumns);
  } catch (error) {
    return { problem: whyUnreadable(error) };
  }
}

/** The name's extension says whether the text is JSON. Any other text shows its own separator. */
export function parseTable(text: string, fileName: string, knownColumns: string[] = []): TableOrProblem {
  const extension = path.extname(fileName).toLowerCase();
  if (['.json', '.jsonc'].includes(extension)) return parseJsonTable(text);
  if (['.jsonl', '.ndjson'].includes(extension)) return parseJsonLines(text);
  return parseDelimited(text, extension === '.tsv' ? '\t' : ',', knownColumns);
}

function parseJsonTable(text: string): TableOrProblem {
  const { value, problems } = parseDocument(text);
  if (problems[0]) return syntaxProblem(text.slice(0, problems[0].start).split('\n').length, problems[0].message);
  if (Array.isArray(value)) return tableOf(value);
  const lists = isObject(value) ? [...value].filter((entry): entry is [string, Json[]] => Array.isArray(entry[1])) : [];
  const first = lists[0]?.[1];
  if (lists.length === 1 && first!.every(isObject)) return tableOf(first);
  const isByColumn = isObject(value) && lists.length === value.size;
  if (first && isByColumn && lists.every(([, cells]) => cells.length === first.length && !cells.some(isObject))) {
    return tableOf(first.map((_, row) => new Map(lists.map(([column, cells]) => [column, cells[row]!]))));
  }
  return { problem: 'it is not a list of objects, nor an object with a list of the same length for each column' };
}

function parseJsonLines(text: string): TableOrProblem {
  const rows: Json[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const { value, problems } = parseDocument(line);
    if (problems[0]) return syntaxProblem(index + 1, problems[0].message);
    rows.push(value!);
  }
  return tableOf(rows);
}

function syntaxProblem(line: number, message: string): TableOrProblem {
  return { problem: `line ${line}: ${message.replace(/\.$/, '')}` };
}

function tableOf(rows: Json[]): TableOrProblem {
  if (!rows.every(isObject)) return { problem: `row ${rows.findIndex((row) => !isObject(row)) + 1} is not an object` };
  const columns = new Set<string>();
  for (const row of rows) for (const column of row.keys()) columns.add(column);
  return { columns: [...columns], rows };
}
