import type { Range } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';
import { printRefs } from './refs';
import { parseTags, type Span } from './tags';

/** Puts tags around spans of a bare text. Tags do not count inside code, so a span that cuts into code takes all of it. */
export function writeTags(text: string, spans: readonly Span[]): string {
  const { code } = parseTags(text);
  const starts = code.map(({ start }) => start);
  const around = (offset: number): Range | undefined => {
    const range = code[countAtOrBelow(starts, offset - 1) - 1];
    return range && offset < range.end ? range : undefined;
  };
  const widened = spans.map(({ start, end, refs }) => ({
    start: around(start)?.start ?? start,
    end: around(end)?.end ?? end,
    refs,
  }));
  let written = '';
  let copied = 0;
  for (const { start, end, refs } of splitOverlaps(widened)) {
    written += `${text.slice(copied, start)}<co>${text.slice(start, end)}</co: ${printRefs(refs)}>`;
    copied = end;
  }
  return written + text.slice(copied);
}

/** Cuts spans at each other's boundaries, giving disjoint ones in order, each with the sources of all that cover it. */
function splitOverlaps(spans: readonly Span[]): Span[] {
  const waiting = spans
    .filter(({ start, end, refs }) => start < end && refs.length > 0)
    .sort((a, b) => b.start - a.start);
  const boundaries = [...new Set(waiting.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const pieces: Span[] = [];
  let covering: Span[] = [];
  boundaries.forEach((start, i) => {
    covering = covering.filter(({ end }) => end > start);
    while (waiting.at(-1)?.start === start) covering.push(waiting.pop()!);
    if (covering.length === 0) return;
    const refs = covering.flatMap((span) => span.refs);
    if (covering.length > 1) refs.sort((a, b) => a.group - b.group || a.item - b.item);
    pieces.push({ start, end: boundaries[i + 1]!, refs });
  });
  return pieces;
}
