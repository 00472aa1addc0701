import type { Range } from '../json/parse';
import { matchAt, testAt } from '../common/sticky';
import type { Folded } from './fold';
import { HAN_DIGIT, HAN_MAGNITUDE } from './numerals';
import { findAll } from './occurrences';

/** Scripts that put no spaces between words. For use inside a character class. */
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';

// A change of script parts two words, as in 제품A1.
const LATIN = '[\\p{sc=Latin}\\p{sc=Inherited}\\p{No}]';
const OTHER = `(?:(?![${UNSPACED}\\p{sc=Latin}])[\\p{L}\\p{M}])`;
const ENDING = "'t\\b|\\+\\+|#(?![\\d\\p{L}])";
const WORD = new RegExp(`([${UNSPACED}]+)|${LATIN}+(?:${ENDING})?|${OTHER}+`, 'gu');
const INSIDE_WORD = new RegExp(`(?<=${LATIN})(?:${LATIN}|${ENDING})|(?<=${OTHER})${OTHER}`, 'uy');
// Korean writes a particle onto the end of its noun.
const PARTICLE = /(?:[은는이가을를의에도와과로만]|에서|에게|으로|부터|까지|이다|입니다)(?!\p{sc=Hangul})/uy;

const NEGATED_BEFORE = new RegExp(
  "(?<=(?:\\b(?:not|no|never|without|cannot|non|un)|n't)[-_ ](?:(?:yet|be|been|longer|a|an|the|any) ){0,2}" +
    '|[未不没沒无無非勿][有是能可会得予被曾法再]?)',
  'y',
);
const NEGATED_AFTER = /(?:"?: (?:false|null|no$)|-free\b)/my;

/** A word of a folded text or, in a script without spaces, a run of words. */
export interface Word extends Range {
  text: string;
  isRun: boolean;
  isNegated: boolean;
}

export function wordsIn(text: string, { start, end }: Range): Word[] {
  const between = text.slice(start, end);
  const words: Word[] = [];
  for (let match = matchAt(WORD, between, 0); match; match = WORD.exec(between)) {
    words.push(wordAt(text, start + match.index, match[0], match[1] !== undefined));
  }
  return words;
}

let segmenter: Intl.Segmenter | undefined;

function segmentsOf(text: string): Intl.Segments {
  return (segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })).segment(text);
}

// Segmenting takes time that grows with the square of the length, and no clause is this long.
const MAX_RUN = 500;

export function* splitRun(text: string, run: Word): Iterable<Word> {
  if (!run.isRun || run.text.length > MAX_RUN) yield run;
  else for (const { segment, index } of segmentsOf(run.text)) yield wordAt(text, run.start + index, segment, true);
}

/** Where the word stands whole, and is negated or not as it was. */
export function findWord(whole: Folded, word: Word, limit = 1): Range[] {
  const { text } = whole;
  return findAll(whole, word.text, limit, (start, end) => {
    const isWhole = word.isRun
      ? isWholeRun(text, start, end)
      : !testAt(INSIDE_WORD, text, start) && (!testAt(INSIDE_WORD, text, end) || testAt(PARTICLE, text, end));
    return isWhole && isNegated(text, start, end) === word.isNegated;
  });
}

export function wordAt(text: string, start: number, word: string, isRun: boolean): Word {
  const end = start + word.length;
  return { start, end, text: word, isRun, isNegated: isNegated(text, start, end) };
}

function isNegated(text: string, start: number, end: number): boolean {
  return testAt(NEGATED_BEFORE, text, start) || testAt(NEGATED_AFTER, text, end);
}

const CONTEXT = 8;
const HAN_NUMERAL = `${HAN_DIGIT}|${HAN_MAGNITUDE}`;
// A numeral has been read as a figure, so its counter is a word of its own.
const INSIDE_RUN = new RegExp(`(?<=[${UNSPACED}])(?<!${HAN_NUMERAL})(?!${HAN_NUMERAL})[${UNSPACED}]`, 'uy');

/** 京都 is not in 东京都. Four characters in a row are no accident, whatever the dictionary makes of their ends. */
function isWholeRun(text: string, start: number, end: number): boolean {
  if (end - start >= 4) return true;
  const inside = [start, end].filter((at) => testAt(INSIDE_RUN, text, at));
  if (inside.length === 0) return true;
  const from = Math.max(0, start - CONTEXT);
  const segments = segmentsOf(text.slice(from, end + CONTEXT));
  return inside.every((at) => segments.containing(at - from)!.index === at - from);
}
