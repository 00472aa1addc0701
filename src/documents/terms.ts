import { UNSPACED } from '../citations/words';

const HANGUL = '\\p{sc=Hangul}';
// A run is cut at 200 characters, since Node 20's segmenter takes time by the square of its length.
const TOKEN = new RegExp(
  `[a-z\\d]+(?![a-z\\d]|[^\\0-\\x7f])|(${HANGUL}{1,200})|([${UNSPACED}]{1,200})|(?:(?![${UNSPACED}${HANGUL}])[\\p{L}\\p{M}\\p{N}])+`,
  'gu',
);
/** An ideograph or a Korean syllable, which can be a word of its own. */
const WORD_CHARACTER = /^[\u3400-\u{10ffff}]$/u;

let segmenter: Intl.Segmenter | undefined;

/** The words of a text, without case, accents or English plurals. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [token, korean, unspaced] of text.normalize('NFKC').toLowerCase().matchAll(TOKEN)) {
    if (korean) terms.push(...syllablesAndPairs(korean));
    else if (unspaced) terms.push(...wordsAndIdeographs(unspaced));
    else terms.push(singular(token.normalize('NFD').replace(/[\u0300-\u036f]/g, '')));
  }
  return terms;
}

/** Korean writes particles onto its words, so pairs of syllables match where the whole word would not. */
function syllablesAndPairs(word: string): string[] {
  return [...word].flatMap((syllable, i) => (i > 0 ? [syllable, word[i - 1] + syllable] : syllable));
}

/** A question and a text may be cut into words differently, and then their ideographs still match. */
function wordsAndIdeographs(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const terms: string[] = [];
  for (const { segment: word } of segmenter.segment(run)) {
    terms.push(word);
    for (const character of word) if (character !== word && WORD_CHARACTER.test(character)) terms.push(character);
  }
  return terms;
}

/** A single character tells less than a word, since it is a part of many words. */
export function weightOf(term: string): number {
  return WORD_CHARACTER.test(term) ? 0.3 : 1;
}

/** It need not give a real word, only the same one for "policy" and "policies". */
function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s') || /[sui]s$/.test(word)) return word;
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|s$/, '');
}
