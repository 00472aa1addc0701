// Content-defined chunking: where a long text is cut depends only on the text nearby. A document then falls into the
// same pieces in every prompt that holds it, and a recording stores those pieces once.

import { crc32 } from 'node:zlib';

export interface Piece {
  text: string;
  /** It stood as a JSON string, and `text` is that string's value. A tool's result is sent in this form. */
  isQuoted: boolean;
}

const SHORTEST_QUOTED = 64;
const LONG_LINE = 200;
const LINES_IN_PIECE = 6;
const SHORTEST_IN_LINE = 500;
const LONGEST_PIECE = 8000;

/** A JSON string, or an opening quote and the rest of its line. A repeated group would overflow the stack. */
const QUOTED = /"[^\n]*?(?:(?<!\\)(?:\\\\)*"|$)/gm;
/** Inline sources write a document's text after its key. */
const LABEL = /^\w{1,30}: /;

export function piecesOf(whole: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const addPlainUpTo = (end: number): void => {
    for (const text of cut(whole.slice(done, end))) if (text) pieces.push({ text, isQuoted: false });
  };
  for (const { 0: quoted, index } of whole.matchAll(QUOTED)) {
    const text = quoted.length >= SHORTEST_QUOTED ? unquoted(quoted) : undefined;
    if (text === undefined) continue;
    addPlainUpTo(index);
    pieces.push({ text, isQuoted: true });
    done = index + quoted.length;
  }
  addPlainUpTo(whole.length);
  return pieces;
}

/** The value of a JSON string, unless printing that value would spell it in another way. */
export function unquoted(quoted: string): string | undefined {
  try {
    const text = JSON.parse(quoted) as string;
    return JSON.stringify(text) === quoted ? text : undefined;
  } catch {
    return undefined;
  }
}

/** A long line is a piece of its own. Short ones are joined up to a blank line, or up to a line whose hash marks a cut. */
function* cut(text: string): Generator<string> {
  let start = 0;
  for (let lineStart = 0, end; lineStart < text.length; lineStart = end + 1) {
    end = text.indexOf('\n', lineStart);
    if (end < 0) end = text.length;
    const line = text.slice(lineStart, end);
    if (line.length >= LONG_LINE) {
      const label = LABEL.exec(line)?.[0] ?? '';
      yield text.slice(start, lineStart + label.length);
      yield* cutLine(line.slice(label.length));
      start = end;
    } else if (
      line.length <= 1 ? end - start >= SHORTEST_QUOTED : end - start >= LONG_LINE && crc32(line) % LINES_IN_PIECE === 0
    ) {
      yield text.slice(start, (start = end + 1));
    }
  }
  yield text.slice(start);
}

/** Some templates put a whole conversation on one line. It is cut about every 1,500 characters. */
function* cutLine(line: string): Generator<string> {
  let start = 0;
  // A rolling hash of the last 32 characters.
  let recent = 0;
  for (let end = 1; end < line.length - SHORTEST_IN_LINE; end++) {
    const code = line.charCodeAt(end - 1);
    recent = ((recent << 1) + Math.imul(code, 0x9e3779b1)) | 0;
    const isDue = end - start >= (recent >>> 22 === 0 ? SHORTEST_IN_LINE : LONGEST_PIECE);
    const isInsidePair = code >= 0xd800 && code <= 0xdbff;
    if (isDue && !isInsidePair) yield line.slice(start, (start = end));
  }
  yield line.slice(start);
}
