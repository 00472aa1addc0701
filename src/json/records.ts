import { createReadStream } from 'node:fs';
import type { TextDecoder } from 'node:util';
import { decoderFor, MAX_MEGABYTES, tooLarge } from '../files/text-file';

/** One record of a `.jsonl` file, not yet parsed. `line` counts from 1; `text` starts at that line's first column. */
export interface TextRecord {
  text: string;
  line: number;
  /** The line ends, blank lines and byte-order mark around it. With these, the records add up to the file. */
  before: string;
  after: string;
}

/** Streams a file's records, a chunk's worth at a time. Throws as `readTextFile` does, so `whyUnreadable` explains it. */
export async function* readRecordBatches(file: string): AsyncGenerator<TextRecord[]> {
  let decoder: TextDecoder | undefined;
  const splitter = new RecordSplitter();
  let heldBytes = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    decoder ??= decoderFor(chunk);
    const records = splitter.push(decoder.decode(chunk, { stream: true }));
    heldBytes = records.length > 0 ? 0 : heldBytes + chunk.length;
    if (heldBytes > MAX_MEGABYTES * 2 ** 20) throw tooLarge('one record', MAX_MEGABYTES);
    yield records;
  }
  yield splitter.end(decoder?.decode() ?? '');
}

/** The records of a text that is already in memory. */
export function splitRecords(text: string): TextRecord[] {
  return new RecordSplitter().end(text);
}

/**
 * A record is a line. A pretty-printed one goes on over the lines that are indented further than its first, or that
 * cannot start a record. Brackets are not counted, so a broken record never swallows the next.
 */
export class RecordSplitter {
  private finished: TextRecord[] = [];
  private unfinishedLine = '';
  /** A carriage return at the end of a chunk may be half of a line end. */
  private heldReturn = '';
  private lineNumber = 0;
  private gap = '';
  private open: TextRecord | undefined;
  /** Of the open record. */
  private shape = { indent: 0, lastCharacter: '', isOneLine: true };

  push(text: string): TextRecord[] {
    const chunk = this.heldReturn + text;
    this.heldReturn = chunk.endsWith('\r') ? '\r' : '';
    return this.split(chunk.slice(0, chunk.length - this.heldReturn.length));
  }

  end(text: string): TextRecord[] {
    const records = this.split(this.heldReturn + text);
    this.take(this.unfinishedLine, '');
    return [...records, ...this.finished, ...(this.open ? [{ ...this.open, after: this.gap }] : [])];
  }

  private split(text: string): TextRecord[] {
    let start = 0;
    let [nextReturn, nextFeed] = [text.indexOf('\r'), text.indexOf('\n')];
    while (nextReturn >= 0 || nextFeed >= 0) {
      const end = nextReturn >= 0 && (nextFeed < 0 || nextReturn < nextFeed) ? nextReturn : nextFeed;
      const next = nextFeed === end + 1 && end === nextReturn ? end + 2 : end + 1;
      this.take(this.unfinishedLine + text.slice(start, end), text.slice(end, next));
      this.unfinishedLine = '';
      start = next;
      if (nextReturn >= 0 && nextReturn < start) nextReturn = text.indexOf('\r', start);
      if (nextFeed >= 0 && nextFeed < start) nextFeed = text.indexOf('\n', start);
    }
    this.unfinishedLine += text.slice(start);
    return this.finished.splice(0);
  }

  private take(written: string, lineEnd: string): void {
    this.lineNumber++;
    // Files that were joined with `cat` have a mark at the start of each.
    const line = written.startsWith('\uFEFF') ? written.slice(1) : written;
    if (line !== written) this.gap += '\uFEFF';
    const trimmed = line.trim();
    if (trimmed === '' || trimmed.startsWith('//')) {
      this.gap += line + lineEnd;
      return;
    }
    const indent = line.length - line.trimStart().length;
    const lastCharacter = trimmed.at(-1)!;
    if (this.open && this.continues(trimmed[0]!, indent)) {
      this.open.text += this.gap + line;
      this.shape = { ...this.shape, lastCharacter, isOneLine: false };
    } else {
      if (this.open) this.finished.push(this.open);
      this.open = { text: line, line: this.lineNumber, before: this.gap, after: '' };
      this.shape = { indent, lastCharacter, isOneLine: true };
    }
    this.gap = lineEnd;
  }

  private continues(firstCharacter: string, indent: number): boolean {
    const { isOneLine, lastCharacter } = this.shape;
    const isClosed = lastCharacter === '}' || lastCharacter === ']';
    const isDeeper = indent > this.shape.indent;
    if (firstCharacter === '{' || firstCharacter === '[') {
      return isClosed ? !isOneLine && isDeeper : isDeeper || (!isOneLine && '[,:'.includes(lastCharacter));
    }
    return isDeeper || ']},'.includes(firstCharacter) || (isOneLine ? '{[,:'.includes(lastCharacter) : !isClosed);
  }
}
