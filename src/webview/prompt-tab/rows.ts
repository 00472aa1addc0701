import type { RowPatch, Run } from '../../view/prompt/types';

export interface Row {
  /** A row that an edit changes keeps its key, and so its element. */
  key: number;
  runs: Run[];
  text: string;
}

let nextKey = 0;

export function applyPatch(rows: readonly Row[], { at, removed, rows: added }: RowPatch): Row[] {
  const made = added.map((runs, i) => ({
    key: i < removed ? rows[at + i]!.key : nextKey++,
    runs,
    text: runs.map(({ text }) => text).join(''),
  }));
  return rows.slice(0, at).concat(made, rows.slice(at + removed));
}

/** Where each row starts in the prompt. */
export function startsOf(rows: readonly Row[]): number[] {
  let end = 0;
  return rows.map(({ text }) => (end += text.length) - text.length);
}

const ROWS_IN_BLOCK = 32;

/** Groups rows, so that an edit costs the page one block. Keys place the cuts, so a new row moves no later one. */
export function blocksOf(rows: readonly Row[]): { start: number; rows: Row[] }[] {
  const starts = [...rows.keys()].filter((i) => i === 0 || rows[i]!.key % ROWS_IN_BLOCK === 0);
  return starts.map((start, i) => ({ start, rows: rows.slice(start, starts[i + 1]) }));
}
