import type { Band, Box } from './lines';

/** A stretch of a page: text as the file has it, or a table's rows, with `''` for each empty cell. */
export type Block = { kind: 'text'; text: string } | { kind: 'table'; rows: string[][] };

/** In font sizes. A wider space between two rows ends a table. */
const MAX_ROW_GAP = 3;
/** How many rows with a single cell may follow each other inside a table. */
const MAX_LONE_ROWS = 3;
/** Longer text across several columns is a paragraph after the table. */
const MAX_SPANNING_LENGTH = 60;
/** Of all cells, those that span columns or share one. */
const MAX_MISFIT_SHARE = 0.12;
/** They mark a table of contents, which reads better as it is. */
const LEADER_DOTS = /(?:\. ?){8}\s*\d*$/;
/** Text in more columns than this is taken for the labels of a chart or a map. */
const MAX_COLUMNS = 60;

/** Two or more bands with several cells, one under the other, are a table. */
export function blocksOf(bands: Band[]): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < bands.length;) {
    const end = tableEnd(bands, start);
    const stretch = bands.slice(start, end);
    const rows = stretch.length > 1 ? rowsOf(stretch) : undefined;
    const text = stretch.map((band) => band.text).join('');
    const last = blocks.at(-1);
    if (rows) blocks.push({ kind: 'table', rows });
    else if (last?.kind === 'text') last.text += text;
    else blocks.push({ kind: 'text', text });
    start = end;
  }
  return blocks;
}

function tableEnd(bands: Band[], start: number): number {
  const header = bands[start]!.cells;
  let end = start + 1;
  if (header.length < 2) return end;
  const size = Math.min(...header.map(({ top, bottom }) => bottom - top));
  for (let at = end; at < bands.length && at - end <= MAX_LONE_ROWS; at++) {
    const { cells, top } = bands[at]!;
    if (top <= bands[at - 1]!.top || top - bands[at - 1]!.bottom > MAX_ROW_GAP * size) break;
    const spanning = cells.filter((cell) => header.filter((one) => overlap(one, cell)).length > 1);
    if (spanning.some(({ text }) => cells.length === 1 || text.length > MAX_SPANNING_LENGTH)) break;
    // A line of its own may also part two tables, and then the columns do not carry on.
    const isCrowded = header.some((one) => cells.filter((cell) => overlap(one, cell)).length > 1);
    if (at > end && (isCrowded || spanning.length > 0)) break;
    // A lone cell at the left may be the text after the table, unless more rows follow.
    if (cells.length > 1 || (at === end && header.slice(1).some((cell) => overlap(cell, cells[0]!)))) end = at + 1;
  }
  return end;
}

interface Column {
  left: number;
  right: number;
  /** By row. */
  texts: Map<number, string>;
}

/** Gives `undefined` for lines that only have wide spaces in them, as justified text, code and formulas do. */
function rowsOf(bands: Band[]): string[][] | undefined {
  const all = bands.flatMap(({ cells }) => cells);
  if (all.some(({ text }) => LEADER_DOTS.test(text))) return undefined;
  const columns: Column[] = [];
  let misfits = 0;
  // The fullest rows show best where the columns are.
  for (const [row, { cells }] of [...bands.entries()].sort(([, a], [, b]) => b.cells.length - a.cells.length)) {
    for (const cell of cells) {
      const own = { left: cell.left, right: cell.right, texts: new Map([[row, cell.text]]) };
      const [column, ...spanned] = columns.filter((one) => overlap(one, cell)).sort((a, b) => a.left - b.left);
      const isGroupHeading = row === 0 && bands.length > 2;
      if ((spanned.length > 0 && !isGroupHeading) || column?.texts.has(row)) misfits++;
      if (!column) columns.push(own);
      else if (spanned.length === 0) absorb(column, own);
      else addText(column, row, cell.text);
      if (columns.length > MAX_COLUMNS || misfits > MAX_MISFIT_SHARE * all.length) return undefined;
    }
  }
  const joined = withStraysJoined(columns.sort((a, b) => a.left - b.left));
  return joined.length > 1 ? bands.map((_, row) => joined.map(({ texts }) => texts.get(row) ?? '')) : undefined;
}

/**
 * Figures that are set to the right need not stand under a heading that is set to the left, and so seem a column of
 * their own. A column with no heading joins a neighbour that is empty in all its rows. A column of figures tries its
 * left neighbour first.
 */
function withStraysJoined(columns: Column[]): Column[] {
  const kept = [...columns];
  for (const column of columns.filter(({ texts }) => !texts.has(0))) {
    const place = kept.indexOf(column);
    const neighbours = [kept[place - 1], kept[place + 1]];
    if (![...column.texts.values()].every((text) => /\d/.test(text))) neighbours.reverse();
    const home = neighbours.find(
      (one) => one?.texts.has(0) && ![...column.texts.keys()].some((row) => one.texts.has(row)),
    );
    if (!home) continue;
    absorb(home, column);
    kept.splice(place, 1);
  }
  return kept;
}

function absorb(column: Column, { left, right, texts }: Column): void {
  column.left = Math.min(column.left, left);
  column.right = Math.max(column.right, right);
  for (const [row, text] of texts) addText(column, row, text);
}

function addText({ texts }: Column, row: number, text: string): void {
  texts.set(row, texts.has(row) ? `${texts.get(row)} ${text}` : text);
}

function overlap(a: Pick<Box, 'left' | 'right'>, b: Pick<Box, 'left' | 'right'>): boolean {
  return a.left < b.right && b.left < a.right;
}
