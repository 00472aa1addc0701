import { createReadStream } from 'node:fs';

/** One record of a `.jsonl` file, not yet parsed. `line` counts from 1; `text` starts at that line's first column. */
export interface TextRecord {
  text: string;
  line: number;
}

/** Streams a file's records. Throws as `readTextFile` does, so `whyUnreadable` explains the error. */
export async function* readRecords(file: string): AsyncGenerator<TextRecord> {
  for await (const batch of readRecordBatches(file)) yield* batch;
}

/** As `readRecords`, a chunk's worth at a time, which spares a promise for each record. */
export async function* readRecordBatches(file: string): AsyncGenerator<TextRecord[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const splitter = recordSplitter();
  for await (const chunk of createReadStream(file))
    yield splitter.push(decoder.decode(chunk as Buffer, { stream: true }));
  yield [...splitter.push(decoder.decode()), ...splitter.end()];
}

/** The records of a text that is already in memory. */
export function splitRecords(text: string): TextRecord[] {
  const splitter = recordSplitter();
  return [...splitter.push(text.replace(/^\uFEFF/, '')), ...splitter.end()];
}

/**
 * A record is a line. A pretty-printed one goes on over the lines that are indented further than its first, or that
 * cannot start a record. Brackets are not counted, so a broken record never swallows the next.
 */
function recordSplitter(): { push(text: string): TextRecord[]; end(): TextRecord[] } {
  let unfinished = '';
  let lineNumber = 0;
  let open: (TextRecord & { indent: number; last: string; lastLine: number }) | undefined;

  const take = (line: string, records: TextRecord[]): void => {
    lineNumber++;
    const trimmed = line.trim();
    if (trimmed === '' || (trimmed.startsWith('//') && !open)) return;
    const indent = line.length - line.trimStart().length;
    const last = trimmed.at(-1)!;
    if (open && continues(open, trimmed, indent)) {
      open.text += '\n'.repeat(lineNumber - open.lastLine) + line;
      open.last = last;
      open.lastLine = lineNumber;
      return;
    }
    if (open) records.push({ text: open.text, line: open.line });
    open = { text: line, line: lineNumber, indent, last, lastLine: lineNumber };
  };

  const continues = (record: NonNullable<typeof open>, line: string, indent: number): boolean => {
    const isOneLine = record.lastLine === record.line;
    const isClosed = record.last === '}' || record.last === ']';
    if (line[0] !== '{' && line[0] !== '[') return !(isOneLine && isClosed) || /^([\]},]|\/\/)/.test(line);
    if (isClosed) return !isOneLine && indent > record.indent;
    return indent > record.indent || (!isOneLine && '[,:'.includes(record.last));
  };

  return {
    push(text) {
      const records: TextRecord[] = [];
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) take(line.endsWith('\r') ? line.slice(0, -1) : line, records);
      return records;
    },
    end() {
      const records = this.push('\n');
      return open ? [...records, { text: open.text, line: open.line }] : records;
    },
  };
}
