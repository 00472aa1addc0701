import { countAtOrBelow } from './sorted';

/** Both count from 1. Columns are UTF-16 units, as in the editor. */
export interface Position {
  line: number;
  column: number;
}

/** Indexes a text's lines once, and gives the position of any offset in it. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (const match of text.matchAll(/\r\n?|\n/g)) starts.push(match.index + match[0].length);
  return (offset) => {
    const line = Math.max(1, countAtOrBelow(starts, offset));
    return { line, column: Math.max(0, offset - starts[line - 1]!) + 1 };
  };
}
