import type { Node } from 'jsonc-parser';
import { linesOf } from '../citations/source-text';
import { positionsIn } from '../common/lines';
import { parseDocument } from '../json/parse';
import { valueAt } from '../json/path';
import { printAsText } from '../json/print';
import type { Json, JsonObject } from '../json/value';
import { faultIn, Unreadable } from './file-text';
import { OutlineWriter, type Outline } from './outline';
import { parseTable } from './table';

/** Each row carries its columns' names, so that any chunk can be read alone. */
export function outlineTable(text: string, fileName: string): Outline {
  const parsed = parseTable(text, fileName);
  if (!parsed.ok) throw new Unreadable(parsed.message);
  const table = parsed.value;
  const writer = new OutlineWriter();
  // A title or a note above the header says what the rows are.
  text.split('\n', (table.headerLine ?? 1) - 1).forEach((line, i) => {
    const note = line
      .split(table.delimiter!)
      .filter((cell) => cell.trim())
      .join(table.delimiter);
    if (note && !/^"?sep=/i.test(note)) writer.writeRecord(note, i + 1);
  });
  table.lines!.forEach((line, index) => writer.writeRecord(printRow(table.row(index)), line));
  return writer;
}

function printRow(row: JsonObject): string {
  return [...row].flatMap(([column, cell]) => (cell === '' ? [] : `${column}: ${printAsText(cell)}`)).join('; ');
}

// A longer value is taken apart, so that its chunks get lines of their own.
const MAX_RECORD_LENGTH = 2000;

export function outlineJson(text: string): Outline {
  const { tree, value, problems } = parseDocument(text);
  const positionOf = positionsIn(text);
  if (problems[0]) throw new Unreadable(faultIn(text, problems[0]));
  const writer = new OutlineWriter();
  const visit = (node: Node, member: Json, keys: string[]): void => {
    if (!node.children || (node !== tree && node.length <= MAX_RECORD_LENGTH)) {
      const record = linesOf(keys.length > 0 ? new Map([[keys.join('.'), member]]) : member);
      const gap = record.length > 1 ? '\n' : '';
      return writer.writeRecord(
        record.join('\n') + gap,
        positionOf(node.offset).line,
        positionOf(node.offset + node.length).line,
      );
    }
    node.children.forEach((child, i) => {
      if (node.type === 'array') return visit(child, valueAt(member, [i])!, keys);
      const key = child.children![0]!.value as string;
      visit(child.children![1]!, valueAt(member, [key]) ?? null, [...keys, key]);
    });
  };
  visit(tree!, value!, []);
  return writer;
}
