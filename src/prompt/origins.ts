import { splitAtEscapes } from '../jinja/escapes';
import type { Span } from '../jinja/types';
import type { Range } from '../json/parse';
import { startsWith, type Path } from '../json/path';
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
  /** How far into its string the span before has come, and where in the text. */
  let [reached, lastEnd] = [0, -1];
  for (const span of spans) {
    const { start, end, path } = span;
    let origin = root;
    let depth = 0;
    // A key belongs to the object that holds it, whatever became of its value.
    for (const last = path.length - (span.key ? 1 : 0); depth < last; depth++) {
      const member = origin.members?.get(path[depth]!);
      if (!member) break;
      origin = member;
    }
    if (origin.pieces) {
      for (const part of splitAtEscapes(text, [span])) {
        reached = tracePieces(text, part, lastEnd === part.start ? reached : 0, origin.pieces, traced);
        lastEnd = part.end;
      }
    } else if (!origin.path) traced.added.push({ start, end });
    else if (origin.isWhole) traced.spans.push({ start, end, path: origin.path });
    else if (origin.path.length === depth && startsWith(path, origin.path)) traced.spans.push(span);
    else traced.spans.push({ ...span, path: origin.path.concat(path.slice(depth)) });
  }
  return traced;
}

const ESCAPE = /\\(?:u[\da-f]{4}|x[\da-f]{2}|.)|&#?\w+;/gi;

/** Gives the offset in the string at which the span ends. An escape has no offset of its own, and is at `reached`. */
function tracePieces(
  text: string,
  span: Span,
  reached: number,
  pieces: readonly TracedPiece[],
  traced: Traced,
): number {
  const add = (start: number, end: number, { path }: Piece, offset?: number): void => {
    if (!path) traced.added.push({ start, end });
    else traced.spans.push(offset === undefined ? { start, end, path } : { start, end, path, offset });
  };
  const printed = text.slice(span.start, span.end);
  const escapes = span.offset === undefined ? (printed.match(ESCAPE) ?? []) : [];
  const isEscaped = escapes.join('') === printed;
  const offset = span.offset ?? reached;
  const length = isEscaped ? escapes.length : printed.length;
  const placeOf = (at: number): number => span.start + (isEscaped ? escapes.slice(0, at).join('').length : at);
  let [pieceStart, done] = [0, 0];
  for (const [i, piece] of pieces.entries()) {
    // A change such as upper case may have made the text longer.
    const until = i === pieces.length - 1 ? length : Math.min(length, pieceStart + piece.text.length - offset);
    if (until > done) {
      const isVerbatim = piece.isVerbatim && span.offset !== undefined;
      add(placeOf(done), placeOf(until), piece, isVerbatim ? offset + done - pieceStart : undefined);
      done = until;
    }
    if (done === length) break;
    pieceStart += piece.text.length;
  }
  return offset + length;
}
