import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { testAt } from '../common/sticky';
import type { Range } from '../json/parse';

// Intl.Segmenter ends a sentence at "Mr." and at every line break, and is slow on a long text in Node 20.
const POSSIBLE_END = /[.!?…]{1,6}["'’”)\]*_]{0,6}(?=\s|$)|[。！？؟।]+["”’」』）*]*|\n/g;
const ABBREVIATION =
  /(?<=\b(?:[A-Z]|[a-z]\.[a-z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|Sen|vs|approx|Fig|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))\.|(?<=\b(?:No|Mar|Apr|Ju[nl]|pp?))\. \d/y;
const LIST_NUMBER = /(?<=(?:^|\n)[ \t]*\d\d?)\./y;
const GOES_ON = /\.+["'’”)]* +\p{Ll}/uy;

const NO_FULL_STOP = new RegExp([ABBREVIATION, LIST_NUMBER, GOES_ON].map(({ source }) => source).join('|'), 'uy');

/** What opens a list item, a heading or a quotation, and is no part of its first sentence. */
const MARKERS = /(?:\s|(?<=^|\s)(?:[-*+•>]|#{1,6}|(?<=(?:^|\n)[ \t]*)\d\d?[.)])(?=\s))*/y;
const OPENS_BLOCK = /[ \t]*(?:[-*+•>] |[#|]|\d\d?[.)] |\r?\n|$|[^\n:]{1,40}:\s)/y;
const OPENS_IN_LOWER_CASE = /[ \t]*\p{Ll}/uy;
/** A line of this length that has no full stop was probably wrapped. */
const WRAPPED_LENGTH = 60;
const LONGEST_WRAPPED = 120;
/** Text with no full stops is cut at this length, which bounds the work on any one sentence. */
const LONGEST_SENTENCE = 2000;

/** The sentences of a text, without the space and the list markers around them. A line that stands alone is one too. */
export function sentencesIn(text: string): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  const endAt = (end: number): void => {
    testAt(MARKERS, text, start);
    const from = MARKERS.lastIndex;
    start = end;
    while (end > from && /\s/.test(text[end - 1]!)) end--;
    for (let at = from; at < end;) {
      const space = end - at > LONGEST_SENTENCE ? text.slice(at, at + LONGEST_SENTENCE).lastIndexOf(' ') : end - at;
      const stop = at + (space > 0 ? space : LONGEST_SENTENCE);
      sentences.push({ start: at, end: stop });
      at = space > 0 ? stop + 1 : stop;
    }
  };
  let lineStart = 0;
  for (const { 0: mark, index } of text.matchAll(POSSIBLE_END)) {
    if (mark === '\n') {
      if (!isWrapped(text, lineStart, index)) endAt(index);
      lineStart = index + 1;
    } else if (mark[0] !== '.' || !testAt(NO_FULL_STOP, text, index)) {
      endAt(index + mark.length);
    }
  }
  endAt(text.length);
  return sentences;
}

/** Whether a sentence goes on across a line break, as it does in a PDF or in Markdown that is wrapped by hand. */
function isWrapped(text: string, lineStart: number, lineEnd: number): boolean {
  const line = text.slice(lineStart, lineEnd);
  if (!/[\p{L}\p{N},]\s*$/u.test(line.slice(-4)) || /^\s*#|\|/.test(line)) return false;
  if (testAt(OPENS_BLOCK, text, lineEnd + 1)) return false;
  if (testAt(OPENS_IN_LOWER_CASE, text, lineEnd + 1)) return line.includes(' ');
  return line.length >= WRAPPED_LENGTH && line.length <= LONGEST_WRAPPED;
}

const sentenceIndexOf = memoize(({ text }: { text: string }) => {
  const sentences = sentencesIn(text);
  return { sentences, starts: sentences.map(({ start }) => start), ends: sentences.map(({ end }) => end) };
});

/** This much of a sentence on either side of a span is read, which keeps an answer without full stops linear. */
const MOST_AROUND = 240;

/** The range, widened to the sentences that it touches. */
export function sentenceAround(whole: { text: string }, { start, end }: Range): Range {
  const { sentences, starts, ends } = sentenceIndexOf(whole);
  const first = sentences[countAtOrBelow(ends, start)];
  const last = sentences[countAtOrBelow(starts, end - 1) - 1];
  return {
    start: Math.max(start - MOST_AROUND, Math.min(start, first?.start ?? start)),
    end: Math.min(end + MOST_AROUND, Math.max(end, last?.end ?? end)),
  };
}
