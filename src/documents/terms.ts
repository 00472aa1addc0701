import { UNSPACED } from '../citations/words';

// Korean has spaces, but writes particles onto its words.
const PAIRED = `${UNSPACED}\\p{sc=Hangul}`;
const TOKEN = new RegExp(
  `[a-z\\d]+(?![a-z\\d]|[^\\0-\\x7f])|([${PAIRED}]+)|((?:(?![${PAIRED}])[\\p{L}\\p{M}\\p{N}])+)`,
  'gu',
);

/** A word or, as a number, one or two characters of a script that has no spaces. */
export type Term = string | number;

/**
 * Pairs of neighbouring characters stand in for words: they need no dictionary, and match wherever the word does.
 * Single characters count too, for the words that have only one, but `weight` says that they tell less.
 */
export function forEachTerm(written: string, visit: (term: Term, weight: number) => void): void {
  for (const [word, run, accented] of written.normalize('NFKC').toLowerCase().matchAll(TOKEN)) {
    if (run === undefined) {
      visit(singular(accented?.normalize('NFD').replace(/[\u0300-\u036f]/g, '') ?? word), 1);
      continue;
    }
    for (let i = 0; i < run.length; i++) {
      const code = run.charCodeAt(i);
      if (code >= 0x3400 || run.length === 1) visit(code, 0.3);
      if (i > 0) visit((run.charCodeAt(i - 1) << 16) | code, 1);
    }
  }
}

/** It need not give a real word, only the same one for "policy" and "policies". */
function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s') || /[sui]s$/.test(word)) return word;
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|s$/, '');
}
