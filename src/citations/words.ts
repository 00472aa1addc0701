import type { Range } from '../json/parse';
import { testAt } from '../common/sticky';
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
/** A word or, in its first group, a run of words in a script without spaces. */
export const WORD = new RegExp(`([${UNSPACED}]+)|${LATIN}+(?:${ENDING})?|${OTHER}+`, 'gu');
const INSIDE_WORD = new RegExp(`(?<=${LATIN})(?:${LATIN}|${ENDING})|(?<=${OTHER})${OTHER}`, 'uy');
// Korean writes a particle onto the end of its noun.
const PARTICLE = /(?:[은는이가을를의에도와과로만]|에서|에게|으로|부터|까지|이다|입니다)(?!\p{sc=Hangul})/uy;

export function isSameWord(claimed: string, stated: string): boolean {
  return claimed === stated || (stated.startsWith(claimed) && testAt(PARTICLE, stated, claimed.length));
}

export function singularOf(word: string): string {
  return word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word;
}

/** Words that differ only after this many letters count as one, which stands in for stemming in any language. */
const STEM_LENGTH = 5;

export function stemOf(word: string): string {
  return word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '').slice(0, STEM_LENGTH);
}

const UNSPACED_CHARACTER = new RegExp(`^[${UNSPACED}]`, 'u');

export function isUnspaced(word: string): boolean {
  return word >= '\u0e00' && UNSPACED_CHARACTER.test(word);
}

/** Where a word stands whole. In a script without spaces, it counts wherever it stands. */
export function findWord(whole: Folded, word: string, limit: number): Range[] {
  const { text } = whole;
  const isWhole = (start: number, end: number): boolean =>
    !testAt(INSIDE_WORD, text, start) && (!testAt(INSIDE_WORD, text, end) || testAt(PARTICLE, text, end));
  return findAll(whole, word, limit, isUnspaced(word) ? () => true : isWhole);
}

let segmenter: Intl.Segmenter | undefined;

function segmentsOf(text: string): Intl.Segments {
  return (segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })).segment(text);
}

// Segmenting takes time that grows with the square of the length, and no clause is this long.
const MAX_RUN = 500;

/** The words of a folded text. Cutting a run into words takes a dictionary, which is slow. */
export function wordsIn(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(([word, run]) =>
    run && run.length <= MAX_RUN ? Array.from(segmentsOf(run), ({ segment }) => segment) : word,
  );
}

const CONTEXT = 8;
const HAN_NUMERAL = `${HAN_DIGIT}|${HAN_MAGNITUDE}`;
// A numeral has been read as a figure, so its counter is a word of its own.
const INSIDE_RUN = new RegExp(`(?<=[${UNSPACED}])(?<!${HAN_NUMERAL})(?!${HAN_NUMERAL})[${UNSPACED}]`, 'uy');

/** 京都 is not in 东京都. Four characters in a row are no accident, whatever the dictionary makes of their ends. */
export function isWholeRun(text: string, start: number, end: number): boolean {
  if (end - start >= 4) return true;
  const inside = [start, end].filter((at) => testAt(INSIDE_RUN, text, at));
  if (inside.length === 0) return true;
  const from = Math.max(0, start - CONTEXT);
  const segments = segmentsOf(text.slice(from, end + CONTEXT));
  return inside.every((at) => segments.containing(at - from)!.index === at - from);
}
