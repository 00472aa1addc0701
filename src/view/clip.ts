import type { Range } from '../json/parse';
import type { MarkedText } from './types';

const EXCERPT_LENGTH = 280;
const EXCERPT_LINES = 8;
const LEAD_IN = 60;

/** The start of a text, with no half of a surrogate pair at its end. */
export function head(text: string, length: number): string {
  return text.slice(0, onCharacter(text, length));
}

/** The start of a text, and an ellipsis if there is more. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}

export function oneLine(text: string, length: number): string {
  return clip(
    head(text, 4 * length)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );
}

/** A few lines of a text, from shortly before its first mark. */
export function excerptAround(text: string, marks: Range[]): MarkedText {
  const first = marks[0]?.start ?? 0;
  const from = onCharacter(text, Math.max(0, first - LEAD_IN));
  const leadIn = text.slice(from, first);
  const start = from === 0 ? 0 : from + (leadIn.lastIndexOf('\n') + 1 || leadIn.indexOf(' ') + 1);
  const shown = head(text.slice(start), EXCERPT_LENGTH).split('\n', EXCERPT_LINES).join('\n');
  const before = start > 0 ? '…' : '';
  const shift = before.length - start;
  const end = start + shown.length;
  return {
    text: `${before}${shown}${end < text.length ? '…' : ''}`,
    marks: marks
      .filter((mark) => mark.start < end)
      .map((mark) => ({ start: mark.start + shift, end: Math.min(mark.end, end) + shift })),
  };
}

function onCharacter(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}
