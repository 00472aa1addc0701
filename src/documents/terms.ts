import { UNSPACED } from '../citations/words';

// Korean has spaces, but writes particles onto its words.
const PAIRED = `${UNSPACED}\\p{sc=Hangul}`;
const TOKEN = new RegExp(
  `[a-z\\d]+(?![a-z\\d]|[^\\0-\\x7f])|([${PAIRED}]+)|(?:(?![${PAIRED}])[\\p{L}\\p{M}\\p{N}])+`,
  'gu',
);
const WORD_CHARACTER = /^[\u3400-\u{10ffff}]$/u;

/**
 * The words of a text, without case, accents or English plurals. In a script without spaces, pairs of neighbouring
 * characters stand in for words: they need no dictionary, and match wherever the word does.
 */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [token, run] of text.normalize('NFKC').toLowerCase().matchAll(TOKEN)) {
    if (!run) {
      terms.push(singular(token.normalize('NFD').replace(/[\u0300-\u036f]/g, '')));
      continue;
    }
    let previous = '';
    for (const character of run) {
      // One ideograph or Korean syllable can be a word of its own.
      if (WORD_CHARACTER.test(character) || character === run) terms.push(character);
      if (previous) terms.push(previous + character);
      previous = character;
    }
  }
  return terms;
}

/** A single character tells less than a pair, since it is a part of many words. */
export function weightOf(term: string): number {
  return WORD_CHARACTER.test(term) ? 0.3 : 1;
}

/** It need not give a real word, only the same one for "policy" and "policies". */
function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s') || /[sui]s$/.test(word)) return word;
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|s$/, '');
}
