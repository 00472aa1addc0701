// The few ways to build a string. Every other operation goes through them, and so keeps the source map right.
import type { Path } from '../../json/path';
import { allowText, spend, spendOnText } from '../budget';
import { splitAtEscapes } from '../escapes';
import type { Span } from '../types';
import { Origin } from './origin';
import { isMarkup, Sequence, Sum, Traced, type Str, type Value } from './values';

export function textOf(str: Str): string {
  return typeof str === 'string' ? str : str.value;
}

export class Writer {
  private text = '';
  readonly spans: Span[] = [];

  write(str: Str): void {
    if (typeof str === 'string') return this.append(str);
    const { value, trace } = str;
    if (trace instanceof Origin) return this.writeWhole(value, trace.path, trace.key, false);
    this.trace(str, this.text.length);
    this.append(value);
  }

  /** Writes a stretch of `str`, or `replacement` as coming from that stretch. */
  writePart(str: Str, from: number, to: number, replacement?: string, spans = spansOf(str)): void {
    spend(1);
    if (from >= to) return;
    const shift = this.text.length - from;
    for (let i = firstEndingAfter(spans, from); i < spans.length && spans[i]!.start < to; i++) {
      const span = spans[i]!;
      if (replacement !== undefined) return this.writeFrom(span, replacement);
      const start = Math.max(span.start, from);
      if (span.isEscaped && (span.start < from || span.end > to)) {
        this.append(textOf(str).slice(from, start));
        return this.writePart(str, start, to, undefined, piecesOf(str));
      }
      const offset = span.offset === undefined ? undefined : span.offset + start - span.start;
      this.addSpan(start + shift, Math.min(span.end, to) + shift, span.path, span.key, offset, span.isEscaped);
    }
    this.append(replacement ?? textOf(str).slice(from, to));
  }

  /** Writes text that stands for a value without being a piece of it. */
  writeFrom(origin: Pick<Span, 'path' | 'key'> | undefined, text: string): void {
    if (origin && text) this.addSpan(this.text.length, this.text.length + text.length, origin.path, origin.key);
    this.append(text);
  }

  /** Writes the whole of a variable's string or name, as it is or with JSON's escapes. */
  writeWhole(text: string, path: Path, key: Span['key'], isEscaped: boolean): void {
    spend(1);
    const start = this.text.length;
    const offset = isEscaped ? undefined : 0;
    if (text) this.spans.push({ start, end: start + text.length, path, key, offset, isEscaped });
    this.append(text);
  }

  /** Writes `str` with each match of the global `pattern` replaced. No match may be empty. */
  writeEscaped(str: Str, pattern: RegExp, escape: (found: string) => string): void {
    const text = textOf(str);
    spendOnText(text);
    pattern.lastIndex = 0;
    let found = pattern.exec(text);
    if (!found) return this.write(str);
    const spans = piecesOf(str);
    let done = 0;
    for (; found; found = pattern.exec(text)) {
      this.writePart(str, done, found.index, undefined, spans);
      done = pattern.lastIndex;
      this.writePart(str, found.index, done, escape(found[0]), spans);
    }
    this.writePart(str, done, text.length, undefined, spans);
  }

  finish(asMarkup = false): Str {
    const { text } = this;
    return this.spans.length > 0 || asMarkup ? new Traced(text, this.spans, asMarkup) : text;
  }

  /** Adds the spans of `str`, placed at `start`. */
  trace(str: Traced<string>, start: number): void {
    // Not recursive, since a sum can be a million terms deep.
    let pending: [Traced<string>, number][] | undefined;
    for (;;) {
      const { trace } = str;
      if (!(trace instanceof Sum)) this.traceFlat(str, start);
      else if (trace.terms.some(isSum)) {
        start += str.value.length;
        for (const term of trace.terms.toReversed()) {
          start -= textOf(term).length;
          if (typeof term !== 'string') (pending ??= []).push([term, start]);
        }
        spend(trace.terms.length);
      } else {
        for (const term of trace.terms) {
          if (typeof term !== 'string') this.traceFlat(term, start);
          start += textOf(term).length;
        }
      }
      if (!pending?.length) return;
      [str, start] = pending.pop()!;
    }
  }

  private traceFlat({ value, trace }: Traced<string>, start: number): void {
    if (trace instanceof Origin) return this.addSpan(start, start + value.length, trace.path, trace.key, 0);
    for (const span of trace as readonly Span[]) {
      this.addSpan(span.start + start, span.end + start, span.path, span.key, span.offset, span.isEscaped);
    }
  }

  private append(text: string): void {
    allowText(this.text.length + text.length);
    this.text += text;
  }

  private addSpan(start: number, end: number, path: Path, key: Span['key'], offset?: number, isEscaped = false): void {
    spend(1);
    const last = this.spans.length > 0 ? this.spans[this.spans.length - 1] : undefined;
    const adjoins = last?.end === start && last.path === path && last.key === key;
    if (adjoins && last.offset !== undefined && offset === last.offset + start - last.start) last.end = end;
    else this.spans.push({ start, end, path, key, offset, isEscaped });
  }
}

function isSum(str: Str): boolean {
  return typeof str !== 'string' && str.trace instanceof Sum;
}

function firstEndingAfter(spans: readonly Span[], offset: number): number {
  let low = 0;
  for (let high = spans.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (spans[middle]!.end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

const NO_SPANS: readonly Span[] = [];

function spansOf(value: Str): readonly Span[] {
  if (typeof value === 'string') return NO_SPANS;
  const { trace } = value;
  if (trace instanceof Origin)
    return [{ start: 0, end: value.value.length, path: trace.path, key: trace.key, offset: 0, isEscaped: false }];
  if (!(trace instanceof Sum)) return trace;
  const writer = new Writer();
  writer.trace(value, 0);
  return (value.trace = writer.spans);
}

/** The spans, fit to be cut anywhere. */
function piecesOf(str: Str): readonly Span[] {
  const spans = spansOf(str);
  if (typeof str === 'string' || !spans.some(({ isEscaped }) => isEscaped)) return spans;
  spendOnText(str.value);
  return (str.trace = splitAtEscapes(str.value, spans));
}

/** Where a value lies in the variables, if it is one of theirs, unchanged. */
export function originOf(value: Value): Origin | undefined {
  if (value instanceof Sequence) return value.origin;
  return value instanceof Traced && value.trace instanceof Origin ? value.trace : undefined;
}

export function concat(terms: readonly Str[]): Str {
  let text = '';
  let isTraced = false;
  for (const term of terms) {
    const piece = textOf(term);
    allowText(text.length + piece.length);
    text += piece;
    isTraced ||= typeof term !== 'string';
  }
  return isTraced ? new Traced(text, new Sum(terms)) : text;
}

export function join(parts: Iterable<Str>, separator: Str = '', asMarkup = false): Str {
  const writer = new Writer();
  let between: Str = '';
  for (const part of parts) {
    spend(1);
    writer.write(between);
    writer.write(part);
    between = separator;
  }
  return writer.finish(asMarkup);
}

/** By UTF-16 offsets. */
export function substring(str: Str, from: number, to: number = textOf(str).length): Str {
  if (typeof str === 'string') return str.slice(from, to);
  if (from === 0 && to === str.value.length) return str;
  const writer = new Writer();
  writer.writePart(str, from, to);
  return writer.finish(str.isMarkup);
}

export function withMarkup(str: Str, asMarkup: boolean): Str {
  if (isMarkup(str) === asMarkup) return str;
  return new Traced(textOf(str), typeof str === 'string' ? NO_SPANS : str.trace, asMarkup);
}

/** Applies a change such as upper-casing, after which the text still stands for its sources but is not verbatim. */
export function rewrite(str: Str, change: (text: string) => string): Str {
  const text = textOf(str);
  spendOnText(text);
  const changed = change(text);
  allowText(changed.length);
  if (typeof str === 'string') return changed;
  if (changed === text) return str;
  // Piece by piece where the lengths agree. Otherwise the first source stands for all.
  const spans = piecesOf(str);
  let position = 0;
  let done = 0;
  const advanceTo = (offset: number): number => {
    position += change(text.slice(done, offset)).length;
    done = offset;
    return position;
  };
  const moved = spans.map((span) => ({ ...span, start: advanceTo(span.start), end: advanceTo(span.end) }));
  const agrees = advanceTo(text.length) === changed.length;
  const kept = agrees ? moved : moved.slice(0, 1).map((span) => ({ ...span, start: 0, end: changed.length }));
  const trace = kept.filter(({ start, end }) => start < end).map((span) => ({ ...span, offset: undefined }));
  return new Traced(changed, trace, str.isMarkup);
}

/** `text`, as standing for the number, boolean or null that it prints. */
export function printedFrom(value: Traced, text: string): Str {
  const writer = new Writer();
  writer.writeFrom(originOf(value), text);
  return writer.finish();
}
