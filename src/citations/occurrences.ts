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
  const next = finderOf(whole, part);
  for (let start = next(); start >= 0; start = next()) {
    const end = start + part.length;
    if (start < done || !fits(start, end)) continue;
    if (found.push({ start, end }) === limit) break;
    done = end;
  }
  return found;
}

export function occursIn(whole: Folded, part: string): boolean {
  return finderOf(whole, part)() >= 0;
}

/** Each call gives the next offset of the part, and -1 after the last. */
function finderOf(whole: Folded, part: string): () => number {
  const { text } = whole;
  if (text.length < INDEXED_FROM || part.length > LONGEST_INDEXED || part.length < openingLength(part, 0)) {
    const step = part.length > LONGEST_INDEXED ? part.length : 1;
    let start = -step;
    return () => (start = text.indexOf(part, start + step));
  }
  const { first, next, counts } = chainsOf(whole);
  let rarest = 0;
  for (let at = 1; at + openingLength(part, at) <= part.length; at++) {
    if (counts[bucketAt(part, at)]! < counts[bucketAt(part, rarest)]!) rarest = at;
  }
  let link = first[bucketAt(part, rarest)]!;
  return () => {
    while (link >= 0) {
      const start = link - rarest;
      link = next[link]!;
      if (start >= 0 && text.startsWith(part, start)) return start;
    }
    return -1;
  };
}

/** Links each offset to the next that opens alike, so that many citations of one long source stay linear. */
const chainsOf = memoize(({ text }: Folded) => {
  const first = new Int32Array(BUCKETS).fill(-1);
  const counts = new Int32Array(BUCKETS);
  const next = new Int32Array(text.length);
  for (let at = text.length - 1; at >= 0; at--) {
    const bucket = bucketAt(text, at);
    next[at] = first[bucket]!;
    first[bucket] = at;
    counts[bucket]!++;
  }
  return { first, next, counts };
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
