import type { Span } from '../jinja/types';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';
import type { Piece } from '../outgoing/types';

/** Where in the file a value that a template gets came from. Members that are not listed lie under `path` as they are. */
export interface Origin {
  /** Without a path, Chatfile added the value. */
  path: Path | undefined;
  members?: Map<string | number, Origin>;
  /** The value was rewritten, so all of it leads to `path` itself. */
  isWhole?: boolean;
  /** The value is a string that was put together from these. */
  pieces?: readonly TracedPiece[];
}

export interface TracedPiece extends Piece {
  /** It is the string at its path, unchanged. */
  isVerbatim: boolean;
}

export interface Traced {
  /** Paths lead into the file. */
  spans: Span[];
  /** What Chatfile added, such as the instructions of inline grounding. */
  added: Range[];
}

/** Turns spans of a template's variables into spans of the file. */
export function trace(text: string, spans: readonly Span[], root: Origin): Traced {
  const traced: Traced = { spans: [], added: [] };
  for (const span of spans) {
    let origin = root;
    let depth = 0;
    // A key belongs to the object that holds it, whatever became of its value.
    for (const last = span.path.length - (span.key ? 1 : 0); depth < last; depth++) {
      const member = origin.members?.get(span.path[depth]!);
      if (!member) break;
      origin = member;
    }
    const { start, end } = span;
    if (origin.pieces) tracePieces(text, span, origin.pieces, traced);
    else if (!origin.path) traced.added.push({ start, end });
    else if (origin.isWhole) traced.spans.push({ start, end, path: origin.path });
    else traced.spans.push({ ...span, path: origin.path.concat(span.path.slice(depth)) });
  }
  return traced;
}

function tracePieces(text: string, span: Span, pieces: readonly TracedPiece[], traced: Traced): void {
  const add = (start: number, end: number, { path }: Piece, offset?: number): void => {
    if (start >= end) return;
    if (!path) traced.added.push({ start, end });
    else traced.spans.push(offset === undefined ? { start, end, path } : { start, end, path, offset });
  };
  if (span.offset === undefined) {
    const escaped = pieces.map((piece) => ({ ...piece, text: JSON.stringify(piece.text).slice(1, -1) }));
    const whole = escaped.map((piece) => piece.text).join('');
    const at = text.slice(span.start, span.end).indexOf(whole);
    // After any change but JSON's escapes, the pieces cannot be told apart.
    if (at < 0) return add(span.start, span.end, pieces.findLast(({ path }) => path) ?? { text: '' });
    let start = span.start + at;
    for (const piece of escaped) add(start, (start += piece.text.length), piece);
    return;
  }
  let pieceStart = span.start - span.offset;
  for (const piece of pieces) {
    if (pieceStart >= span.end) break;
    const start = Math.max(pieceStart, span.start);
    const end = Math.min(pieceStart + piece.text.length, span.end);
    add(start, end, piece, piece.isVerbatim ? start - pieceStart : undefined);
    pieceStart += piece.text.length;
  }
}
