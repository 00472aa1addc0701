// From the bare text of a passage back to the text as it is written, with its tags.
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import type { Citation, CitedPassage } from './resolve';

type Written = Pick<CitedPassage, 'passage' | 'text'>;

const TAG = /<\/?co(?:[: ][^<>\n]*)?>/g;

/** For each tag that was taken out: where it stood in the bare text, and how much had been taken out after it. */
const removalsIn = memoize(({ passage, text }: Written) => {
  const places: number[] = [];
  const totals = [0];
  for (const { 0: tag, index } of passage.text.matchAll(TAG)) {
    const removed = totals.at(-1)!;
    // Tags in code, and some broken ones, stay in the bare text.
    if (text.startsWith(tag, index - removed)) continue;
    places.push(index - removed);
    totals.push(removed + tag.length);
  }
  return { places, totals };
});

/** Where a range of the bare text is written. Tags that stand at its ends are left outside it. */
export function writtenRange(passage: Written, { start, end }: Range): Range {
  const { places, totals } = removalsIn(passage);
  return { start: start + totals[countAtOrBelow(places, start)]!, end: end + totals[countAtOrBelow(places, end - 1)]! };
}

/** Where a citation's parts are written in its passage's string. */
interface WrittenCitation {
  words: Range;
  /** The closing tag or the mark, which names the sources. */
  reference: Range;
  whole: Range;
}

/** A vendor's citation is an object of its own, and gives `undefined`. */
export function writtenCitation(citation: Citation): WrittenCitation | undefined {
  const { tag, mark, within } = citation;
  if (tag) {
    const { opener, closer } = tag;
    const whole = { start: opener.start, end: closer.end };
    return { words: { start: opener.end, end: closer.start }, reference: closer, whole };
  }
  if (!mark) return undefined;
  const [words, reference] = [writtenRange(within, citation), writtenRange(within, mark)];
  const whole = { start: Math.min(words.start, reference.start), end: Math.max(words.end, reference.end) };
  return { words, reference, whole };
}
