// Cuts a long text where its own content says so. A document then falls into the same pieces in every prompt that holds
// it, whatever stands before it, and a recording stores those pieces once.

export interface Piece {
  text: string;
  /** It stood as a JSON string, and `text` is that string's value. A tool's result is sent in this form. */
  isQuoted: boolean;
}

const SHORTEST_QUOTED = 64;
const LONG_LINE = 200;
const SHORTEST_IN_LINE = 500;
const LONGEST_PIECE = 8000;

/** A JSON string, or an opening quote and the rest of its line. A repeated group would overflow the stack. */
const QUOTED = /"[^\n]*?(?:(?<!\\)(?:\\\\)*"|$)/gm;
const NEWLINE = 10;

export function piecesOf(whole: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const addPlainUpTo = (end: number): void => {
    for (const text of cut(whole.slice(done, end))) pieces.push({ text, isQuoted: false });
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

/** Cuts after a blank line, after a long line, after about every eighth short one, and now and then inside a very long one. */
function* cut(text: string): Generator<string> {
  let [start, lineStart] = [0, 0];
  // A rolling hash of the last 32 characters.
  let recent = 0;
  for (let end = 1; end < text.length; end++) {
    const code = text.charCodeAt(end - 1);
    recent = ((recent << 1) + Math.imul(code, 0x9e3779b1)) | 0;
    let isCut: boolean;
    if (code === NEWLINE) {
      const lineLength = end - 1 - lineStart;
      isCut = lineLength <= 1 || lineLength >= LONG_LINE || (recent >>> 29 === 0 && end - start >= LONG_LINE);
      lineStart = end;
    } else {
      const isInsidePair = code >= 0xd800 && code <= 0xdbff;
      const length = end - start;
      isCut =
        !isInsidePair &&
        (length >= LONGEST_PIECE || (recent >>> 22 === 0 && end - Math.max(start, lineStart) >= SHORTEST_IN_LINE));
    }
    if (isCut) yield text.slice(start, (start = end));
  }
  if (start < text.length) yield text.slice(start);
}
