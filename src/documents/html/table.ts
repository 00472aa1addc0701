import { Unreadable } from '../file-text';
import type { GridRow } from '../grid';
import type { Piece } from './visible';

export interface HtmlTable {
  /** Its caption, and any other text that is in no cell. */
  caption: string;
  rows: GridRow[];
  headerRows: number;
  /** The index of the piece that closes it. */
  end: number;
}

interface Cell {
  text: string;
  columns: number;
  rows: number;
  isHeader: boolean;
  /** It holds a heading or another table. */
  hasStructure: boolean;
}

interface Row {
  cells: Cell[];
  line: number;
  endLine: number;
  /** Counts `<thead>`, `<tbody>` and `<tfoot>`. No cell spans from one into the next. */
  group: number;
}

/** A cell with structure and more text than this is a part of the page, and its table only lays the page out. */
const MAX_DATA_CELL_LENGTH = 500;
const MAX_NESTING = 2;
/** As in browsers. */
const MAX_COLUMN_SPAN = 1000;
/** A spanning cell is repeated, so a small file could otherwise ask for any amount of text. */
const MAX_GROWTH = 100;

const INLINE = /^(a|abbr|b|code|del|em|font|i|ins|mark|s|small|span|strike|strong|sub|sup|u|wbr)$/;

/** Reads the table that `pieces[start]` opens. Gives `undefined` for one that lays out a page and holds no data. */
export function readHtmlTable(pieces: Piece[], start: number): HtmlTable | undefined {
  const rows: Row[] = [];
  let caption = '';
  let row: Row | undefined;
  let cell: Cell | undefined;
  let [depth, group, isInHead] = [0, 0, false];
  for (let at = start + 1; at < pieces.length; at++) {
    const piece = pieces[at]!;
    if (piece.kind === 'text') {
      if (cell) cell.text += piece.text;
      else caption += piece.text;
      if (cell) row!.endLine = piece.line + piece.text.trimEnd().split('\n').length - 1;
      if (
        cell?.hasStructure &&
        cell.text.length > MAX_DATA_CELL_LENGTH &&
        oneLine(cell.text).length > MAX_DATA_CELL_LENGTH
      )
        return undefined;
      continue;
    }
    const { tag } = piece;
    const opens = piece.kind === 'open';
    if (tag === 'table') depth += opens ? 1 : -1;
    if (depth < 0) return tableOf(rows, oneLine(caption), at);
    if (depth > MAX_NESTING) return undefined;
    const isCell = tag === 'td' || tag === 'th';
    if (depth > 0 || !(isCell || /^(tr|thead|tbody|tfoot)$/.test(tag))) {
      if (cell) addMarkup(cell, tag, opens);
    } else if (!opens) {
      cell = undefined;
      if (!isCell) row = undefined;
      if (tag === 'thead') isInHead = false;
    } else if (isCell || tag === 'tr') {
      if (!row || !isCell) rows.push((row = { cells: [], line: piece.line, endLine: piece.line, group }));
      cell = isCell ? cellOf(piece.attributes, isInHead || tag === 'th') : undefined;
      if (cell) row.cells.push(cell);
    } else {
      group++;
      isInHead = tag === 'thead';
    }
  }
  return undefined;
}

function cellOf({ colspan = '', rowspan = '' }: Record<string, string>, isHeader: boolean): Cell {
  const columns = Math.min(Math.max(parseInt(colspan) || 1, 1), MAX_COLUMN_SPAN);
  const rows = rowspan === '0' ? Infinity : parseInt(rowspan) || 1;
  return { text: '', columns, rows, isHeader, hasStructure: false };
}

/** A cell is one line, so the rows and cells of a table inside it are parted by punctuation. */
function addMarkup(cell: Cell, tag: string, opens: boolean): void {
  cell.hasStructure ||= /^(table|h[1-6])$/.test(tag);
  if (!opens && /^t[rdh]$/.test(tag)) cell.text += tag === 'tr' ? '; ' : ', ';
  else if (!INLINE.test(tag)) cell.text += ' ';
}

function tableOf(rows: Row[], caption: string, end: number): HtmlTable | undefined {
  if (rows.length < 2 || rows.every(({ cells }) => cells.length < 2)) return undefined;
  const grid = withSpansFilled(rows);
  const hasText = (_: unknown, i: number): boolean => grid[i]!.cells.some(Boolean);
  const kept = rows.filter(hasText);
  const firstData = kept.findIndex(({ cells }) => cells.some(({ isHeader, text }) => !isHeader && text.trim()));
  // Where no row is marked as the header, the first with several cells usually is one.
  const firstFull = kept.findIndex(({ cells }) => cells.length > 1);
  return { caption, rows: grid.filter(hasText), headerRows: Math.max(firstData, firstFull + 1, 1), end };
}

/** A cell's text stands in every row and column that it spans, so that each row can be read alone. */
function withSpansFilled(rows: Row[]): GridRow[] {
  let allowance =
    1e6 + MAX_GROWTH * rows.flatMap(({ cells }) => cells).reduce((sum, { text }) => sum + text.length + 1, 0);
  const grid: string[][] = rows.map(() => []);
  rows.forEach(({ cells, group }, top) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[top]![column] !== undefined) column++;
      const text = oneLine(cell.text);
      // A lone cell across the table is a title or a note, and no column's value.
      const width = cells.length === 1 && column === 0 && cell.rows === 1 ? 1 : cell.columns;
      for (let down = 0; down === 0 || (down < cell.rows && rows[top + down]?.group === group); down++) {
        allowance -= width * (text.length + 1) + Math.max(0, column - grid[top + down]!.length);
        if (allowance < 0) throw new Unreadable(`the table on line ${rows[0]!.line} spans too many cells`);
        for (let across = 0; across < width; across++) grid[top + down]![column + across] = text;
      }
      column += width;
    }
  });
  return rows.map(({ line, endLine }, i) => ({ line, endLine, cells: Array.from(grid[i]!, (text = '') => text) }));
}

function oneLine(text: string): string {
  return text.replace(/[ \t\n]+/g, ' ').trim();
}
