import type { Range } from '../json/parse';
import type { Field } from './statements';

/** A row of a table, or a record, that is written as text. */
export interface Row extends Range {
  fields: Field[];
}

interface Line extends Range {
  text: string;
}

/** Each reader is given the lines and one place in them. It gives the rows that start there, and how many lines they take. */
type RowReader = (lines: Line[], first: number) => { rows: Row[]; lineCount: number } | undefined;

/**
 * Finds the rows in a stretch of text. They come as `documents` writes them (`name: Lamp; price: 899`, cells between
 * bars, or a `key: value` on each line), or as CSV that a tool returned.
 */
export function rowsIn(text: string, { start, end }: Range): Row[] {
  const stretch = text.slice(start, end);
  if (!/\n|; [^:;]{1,40}: /.test(stretch)) return [];
  const lines = Array.from(stretch.matchAll(/^.*$/gm), (line) => {
    return { text: line[0], start: start + line.index, end: start + line.index + line[0].length };
    // The pattern also matches between the two characters of a Windows line end.
  }).filter((line) => line.text !== '' || text[line.start - 1] !== '\r');
  const rows: Row[][] = [];
  for (let i = 0; i < lines.length;) {
    const found = readLabelledRow(lines, i) ?? readTable(lines, i) ?? readRecord(lines, i);
    if (found) rows.push(found.rows);
    i += found?.lineCount ?? 1;
  }
  return rows.flat();
}

const KEY = '[^:;\\n]{1,40}';
const LABELLED_CELL = new RegExp(`(?:^|; )(${KEY}): (.*?)(?=; ${KEY}: |$)`, 'gy');

const readLabelledRow: RowReader = (lines, first) => {
  const line = lines[first]!;
  const fields = Array.from(line.text.matchAll(LABELLED_CELL), (cell) => fieldEnding(line, cell));
  return fields.length > 1 ? { rows: [rowOf(fields, line)], lineCount: 1 } : undefined;
};

const LABELLED_LINE = /^[ \t]*(?:[-*] )?([^:\n]{1,40})(?:: |：)((?:(?![.!?] |。).){1,100})$/;

/** A key that comes again starts the next record. */
const readRecord: RowReader = (lines, first) => {
  const fields = new Map<string, Field>();
  for (let i = first; i < lines.length; i++) {
    const match = LABELLED_LINE.exec(lines[i]!.text);
    if (!match || fields.has(match[1]!)) break;
    fields.set(match[1]!, fieldEnding(lines[i]!, match));
  }
  if (fields.size < 2) return undefined;
  const extent = { start: lines[first]!.start, end: lines[first + fields.size - 1]!.end };
  return { rows: [rowOf([...fields.values()], extent)], lineCount: fields.size };
};

/** The match holds a key and a value, and ends with the value. */
function fieldEnding(line: Line, { 0: whole, 1: key, 2: text, index }: RegExpExecArray): Field {
  const end = line.start + index + whole.length;
  return { key: key!, text: text!, start: end - text!.length, end };
}

/** How a cell is written in each kind of table, and what its header must look like. In prose, a space follows a comma. */
const TABLES = [
  { header: /\|/, cell: /(?<=^(?!\s*\|)|(?<!\\)\|)(?!\s*$)(?:\\\||[^|])*/g },
  { header: /\S\t/, cell: /(?<=^|\t)[^\t]*/g },
  { header: /^(?!.*, )(?=.*[^\d],)/, cell: /(?:^|,)(?:"[^"]*"|[^,]*)/g },
];

const readTable: RowReader = (lines, first) => {
  const table = TABLES.find(({ header }) => header.test(lines[first]!.text));
  if (!table) return undefined;
  const cellsOf = (line: Line): Field[] =>
    Array.from(line.text.matchAll(table.cell), ({ 0: cell, index }) => {
      const text = cell
        .replace(/^,/, '')
        .trim()
        .replace(/^"(.*)"$/, '$1');
      const start = line.start + index + cell.indexOf(text);
      return { key: '', text, start, end: start + text.length };
    });
  const header = cellsOf(lines[first]!);
  if (header.length < 2) return undefined;
  const rows = [rowOf(header, lines[first]!)];
  let next = first + 1;
  for (; next < lines.length; next++) {
    const line = lines[next]!;
    const cells = cellsOf(line).map((cell, column) => ({ ...cell, key: header[column]?.text ?? '' }));
    if (cells.length !== header.length) break;
    const isRule = /^[-|: ]+$/.test(line.text);
    if (!isRule) rows.push(rowOf(cells, line));
  }
  return rows.length > 1 ? { rows, lineCount: next - first } : undefined;
};

function rowOf(fields: Field[], { start, end }: Range): Row {
  return { start, end, fields: fields.filter(({ text }) => text !== '') };
}
