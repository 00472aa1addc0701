import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import type { Folded } from './fold';

/** A shorter text is quicker to read through than to index. */
const INDEXED_FROM = 16_000;
const BUCKETS = 2 ** 16;
const NONE = -1;
/** No word is longer. Trying a longer part at every offset of a text that repeats itself would be quadratic. */
const LONGEST_INDEXED = 256;

/**
 * The first places, up to `limit`, where a part stands in a text and `fits`. They never overlap. `fits` must refuse a
 * place that begins or ends inside a run of a to z, or of digits.
 */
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
  let rarestBucket = text.length < INDEXED_FROM || part.length > LONGEST_INDEXED ? NONE : bucketAt(part, 0);
  if (rarestBucket === NONE) {
    const step = part.length > LONGEST_INDEXED ? part.length : 1;
    let start = -step;
    return () => (start = text.indexOf(part, start + step));
  }
  const { first, next, counts } = chainsOf(whole);
  let rarest = 0;
  for (let at = 1; at < part.length; at++) {
    const bucket = bucketAt(part, at);
    if (bucket !== NONE && counts[bucket]! < counts[rarestBucket]!) [rarest, rarestBucket] = [at, bucket];
  }
  let link = first[rarestBucket]!;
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
    if (bucket === NONE) continue;
    next[at] = first[bucket]!;
    first[bucket] = at;
    counts[bucket]!++;
  }
  return { first, next, counts };
});

/**
 * A run of a to z or of digits is filed whole, under its start, so a word that is only ever a part of others is soon
 * found missing. Anything else is filed by enough to be rare: two marks, four letters, or one ideograph.
 */
function bucketAt(text: string, start: number): number {
  const code = text.charCodeAt(start);
  const kind = kindOfRun(code);
  let end = start + (kind || code >= 0x3400 ? 1 : code < 0x40 ? 2 : 4);
  if (end > text.length || (kind && start > 0 && kindOfRun(text.charCodeAt(start - 1)) === kind)) return NONE;
  while (kind && end < text.length && kindOfRun(text.charCodeAt(end)) === kind) end++;
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 37 + text.charCodeAt(at)) | 0;
  return hash & (BUCKETS - 1);
}

function kindOfRun(code: number): 'letters' | 'digits' | undefined {
  if (code >= 0x61 && code <= 0x7a) return 'letters';
  return code >= 0x30 && code <= 0x39 ? 'digits' : undefined;
}
