import type { OutlineWriter } from './outline';

/** A row of a table in a page or a document. An empty cell is `''`, so that the others keep their columns. */
export interface GridRow {
  cells: string[];
  line: number;
  endLine: number;
}

/** A longer first row is text in its own right, and too much to repeat. */
const MAX_HEADER_LENGTH = 1000;

/**
 * Writes a line for each row, with bars between the cells. Each row is a section, so that no chunk ends inside one,
 * and a chunk that starts below the first `headerRows` repeats them.
 */
export function writeGrid(writer: OutlineWriter, rows: GridRow[], headerRows: number): void {
  // An empty cell at either end shows only between two bars.
  const isFramed = rows.some(({ cells }) => cells[0] === '' || cells.at(-1) === '');
  const lines = rows.map(({ cells }) => {
    const line = cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ');
    return isFramed ? `| ${line} |` : line;
  });
  const header = lines.slice(0, headerRows).join('\n');
  rows.forEach(({ line, endLine }, i) => {
    const repeatsHeader = i >= headerRows && header.length <= MAX_HEADER_LENGTH;
    if (i > 0) writer.write('\n', line);
    writer.sections.push({ start: writer.text.length, tableHeader: repeatsHeader ? header : undefined });
    writer.write(lines[i]!, line, endLine);
  });
  writer.sections.push({ start: writer.text.length });
}
