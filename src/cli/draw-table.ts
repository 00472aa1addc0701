import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { forTerminal } from './terminal';

const LABEL_WIDTH = 24;
const NARROWEST = 16;
const GAP = ' │ ';

/** Draws rows of cells, each a list of lines, to the terminal's width. The first column holds labels. */
export function drawTable(rows: string[][][]): string {
  const columns = rows[0]!.length - 1;
  const labelWidth = rows.reduce(
    (width, [label]) => Math.min(LABEL_WIDTH, Math.max(width, stringWidth(label!.join()))),
    1,
  );
  const cellWidth = Math.max(
    NARROWEST,
    Math.floor(((process.stdout.columns || 120) - labelWidth) / columns) - GAP.length,
  );
  const widths = [labelWidth, ...Array<number>(columns).fill(cellWidth)];
  const rule = widths.map((width) => '─'.repeat(width)).join('─┼─');
  const lines = rows.flatMap((row, index) => {
    const cells = row.map((cell, i) =>
      wrapAnsi(forTerminal(cell.join('\n').replaceAll('\t', ' ')), widths[i]!, { hard: true }).split('\n'),
    );
    const height = Math.max(...cells.map(({ length }) => length));
    const drawn = Array.from({ length: height }, (_, line) =>
      cells
        .map((cell, i) => pad(cell[line] ?? '', widths[i]!))
        .join(GAP)
        .trimEnd(),
    );
    return index === 1 || height > 1 ? [rule, ...drawn] : drawn;
  });
  return `${lines.join('\n')}\n`;
}

function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - stringWidth(text)));
}
