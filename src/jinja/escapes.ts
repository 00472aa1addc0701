import type { Span } from './types';

const JSON_ESCAPE = /\\(?:u[\da-f]{4}|.)/g;

/** Cuts each span that `isEscaped` into its verbatim pieces, which know their offsets, and the escapes between them. */
export function splitAtEscapes(text: string, spans: readonly Span[]): Span[] {
  const pieces: Span[] = [];
  for (const span of spans) {
    if (!span.isEscaped) {
      pieces.push(span);
      continue;
    }
    const { path, key } = span;
    let { start } = span;
    const addUntil = (end: number, offset: number | undefined): void => {
      if (end > start) pieces.push({ start, end, path, key, offset, isEscaped: false });
      start = end;
    };
    let offset = 0;
    for (const { 0: escape, index } of text.slice(span.start, span.end).matchAll(JSON_ESCAPE)) {
      const length = span.start + index - start;
      addUntil(start + length, offset);
      addUntil(start + escape.length, undefined);
      offset += length + 1;
    }
    addUntil(span.end, offset);
  }
  return pieces;
}
