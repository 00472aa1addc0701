import type { Range } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';

/**
 * Cohere's offsets count code points, as far as is known, so each reading is checked against the quoted text. If
 * neither fits, the quote's nearest occurrence is taken.
 */
export function locateQuote(text: string, { start, end }: Range, quote: string | undefined): Range | undefined {
  const byCodePoints = { start: toUtf16(text, start), end: toUtf16(text, end) };
  if (quote === undefined) return byCodePoints;
  const exact = [byCodePoints, { start, end }].find((range) => text.slice(range.start, range.end) === quote);
  if (exact) return exact;
  const nearest = [text.lastIndexOf(quote, start), text.indexOf(quote, start)]
    .filter((at) => at >= 0)
    .sort((a, b) => Math.abs(a - start) - Math.abs(b - start))[0];
  return nearest === undefined ? undefined : { start: nearest, end: nearest + quote.length };
}

// An answer's citations are located one after another, so its characters beyond U+FFFF are listed once.
let latest = { text: '', pairs: [] as number[] };

function toUtf16(text: string, codePoints: number): number {
  if (latest.text !== text) {
    latest = { text, pairs: Array.from(text.matchAll(/[\u{10000}-\u{10FFFF}]/gu), (pair, i) => pair.index - i) };
  }
  return Math.min(codePoints + countAtOrBelow(latest.pairs, codePoints - 1), text.length);
}

// Longer sentences are cut here, which keeps the work for each reference constant.
const MAX_CLAIM = 2000;
let sentences: Intl.Segmenter | undefined;

/**
 * A Mistral reference is a point after a claim. The claim goes back to the start of its sentence, or to `floor`, the
 * previous reference. Gives `undefined` if there are no words in between, as when two references stand side by side.
 */
export function claimBefore(text: string, point: number, floor: number): Range | undefined {
  const from = Math.max(floor, point - MAX_CLAIM);
  const stretch = text.slice(from, point).trimEnd();
  if (!/[\p{L}\p{N}]/u.test(stretch)) return undefined;
  sentences ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  const sentence = sentences.segment(stretch).containing(stretch.length - 1)!;
  // Punctuation left over from the claim before, and a list's or heading's marker, are not part of the claim.
  const lead = /^(?:[\s.,;:!?。，；：！？、]|(?:[-*+>]|#+|\d+[.)])\s)*/.exec(sentence.segment)![0].length;
  return { start: from + sentence.index + (lead < sentence.segment.length ? lead : 0), end: from + stretch.length };
}
