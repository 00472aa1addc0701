import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import type { Folded } from './fold';
import { KeyIndex } from './key-index';

/** A shorter text is quicker to read through than to index. */
const INDEXED_FROM = 16_000;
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
  for (const start of offsetsOf(whole, part)) {
    const end = start + part.length;
    if (start < done || !fits(start, end)) continue;
    if (found.push({ start, end }) === limit) break;
    done = end;
  }
  return found;
}

function* offsetsOf(whole: Folded, part: string): Generator<number> {
  const { text } = whole;
  const isLong = part.length > LONGEST_INDEXED;
  // The part can only stand where its rarest key does.
  const key = text.length < INDEXED_FROM || isLong ? undefined : indexOf(whole).rarestKeyOf(part);
  if (!key) {
    const step = isLong ? part.length : 1;
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) yield at;
    return;
  }
  const index = indexOf(whole);
  for (let place = key.firstPlace; place >= 0; place = index.placeAfter(place)) {
    const start = place - key.offset;
    if (start >= 0 && text.startsWith(part, start)) yield start;
  }
}

const indexOf = memoize(({ text }: Folded) => new KeyIndex(text));
