import { memoize } from '../json/memo';
import type { Range } from '../json/parse';
import type { Folded } from './fold';

/** A shorter text is quicker to read through than to index. */
const INDEXED_FROM = 16_000;
const BUCKETS = 2 ** 16;
/** No word is longer. Trying a longer part at every offset of a text that repeats itself would be quadratic. */
const LONGEST_INDEXED = 256;

/** The first places, up to `limit`, where a part stands in a text and `fits`. They never overlap. */
export function findAll(
  whole: Folded,
  part: string,
  limit: number,
  fits: (start: number, end: number) => boolean,
): Range[] {
  const found: Range[] = [];
  let done = 0;
  for (let start = nextAfter(whole, part, -1); start >= 0; start = nextAfter(whole, part, start)) {
    const end = start + part.length;
    if (start < done || !fits(start, end)) continue;
    if (found.push({ start, end }) === limit) break;
    done = end;
  }
  return found;
}

export function occursIn(whole: Folded, part: string): boolean {
  return nextAfter(whole, part, -1) >= 0;
}

/** `previous` is where the part was last found, or -1. */
function nextAfter(whole: Folded, part: string, previous: number): number {
  const { text } = whole;
  if (part.length > LONGEST_INDEXED) return text.indexOf(part, previous < 0 ? 0 : previous + part.length);
  if (text.length < INDEXED_FROM || part.length < openingLength(part, 0)) return text.indexOf(part, previous + 1);
  const { first, next } = chainsOf(whole);
  let at = previous < 0 ? first[bucketAt(part, 0)]! : next[previous]!;
  while (at >= 0 && !text.startsWith(part, at)) at = next[at]!;
  return at;
}

/** Links each offset to the next that opens alike, so that many citations of one long source stay linear. */
const chainsOf = memoize(({ text }: Folded) => {
  const first = new Int32Array(BUCKETS).fill(-1);
  const next = new Int32Array(text.length);
  for (let at = text.length - 1; at >= 0; at--) {
    const bucket = bucketAt(text, at);
    next[at] = first[bucket]!;
    first[bucket] = at;
  }
  return { first, next };
});

/** Enough to be rare, and no more than most look-ups have: two digits, four letters, or one ideograph. */
function openingLength(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 0x40 ? 2 : code < 0x3400 ? 4 : 1;
}

function bucketAt(text: string, at: number): number {
  let hash = 0;
  const end = Math.min(at + openingLength(text, at), text.length);
  for (; at < end; at++) hash = hash * 37 + text.charCodeAt(at);
  return hash & (BUCKETS - 1);
}
