import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import type { Folded } from './fold';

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
  const [firstKey, ...otherKeys] = text.length < INDEXED_FROM || isLong ? [] : part.matchAll(KEY);
  if (!firstKey) {
    const step = isLong ? part.length : 1;
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) yield at;
    return;
  }
  // The part can only stand where its rarest key does.
  const places = (key: RegExpExecArray): number[] => indexOf(whole).get(keyOf(key)) ?? [];
  const rarest = otherKeys.reduce((best, one) => (places(one).length < places(best).length ? one : best), firstKey);
  for (const place of places(rarest)) {
    const start = place - rarest.index;
    if (start >= 0 && text.startsWith(part, start)) yield start;
  }
}

/** Where each key stands in a text, so that many citations of one long source need not each read all of it. */
const indexOf = memoize(({ text }: Folded) => {
  const index = new Map<string, number[]>();
  for (const match of text.matchAll(KEY)) addToGroup(index, keyOf(match), match.index);
  return index;
});

/** A whole run of a to z or of digits, or one ideograph. In other alphabets one letter is too common, so four are taken. */
const KEY = /[a-z]+|\d+|[\u3400-\uffff]|(?=([\x80-\u33ff]{4}))./g;

function keyOf(match: RegExpExecArray): string {
  return match[1] ?? match[0];
}
