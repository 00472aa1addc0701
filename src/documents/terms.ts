import { UNSPACED } from '../citations/words';

// Korean has spaces, but writes particles onto its words.
const PAIRED = `${UNSPACED}\\p{sc=Hangul}`;
const TOKEN = new RegExp(
  `[a-z\\d]+(?![a-z\\d]|[^\\0-\\x7f])|[${PAIRED}]+|(?:(?![${PAIRED}])[\\p{L}\\p{M}\\p{N}])+`,
  'gu',
);
const STARTS_RUN = new RegExp(`^[${PAIRED}]`, 'u');

/** Words are numbered between the codes of single characters and those of pairs, the lowest of which are Thai. */
const FIRST_WORD = 0x10000;

/** Turns texts into terms. Each is a 32-bit number, for a word or for one or two characters of a script without spaces. */
export class Vocabulary {
  private readonly bySpelling = new Map<string, number>();
  private readonly byStem = new Map<string, number>();

  /**
   * Pairs of neighbouring characters stand in for words: they need no dictionary, and match wherever the word does.
   * Single characters count too, for the words that have only one, but `weight` says that they tell less.
   */
  forEachTerm(written: string, visit: (term: number, weight: number) => void): void {
    for (const token of written.normalize('NFKC').toLowerCase().match(TOKEN) ?? []) {
      if (token.charCodeAt(0) < 0x80 || !STARTS_RUN.test(token)) {
        visit(this.bySpelling.get(token) ?? this.learn(token), 1);
        continue;
      }
      for (let i = 0; i < token.length; i++) {
        const code = token.charCodeAt(i);
        if (code >= 0x3400 || token.length === 1) visit(code, 0.3);
        if (i > 0) visit((token.charCodeAt(i - 1) << 16) | code, 1);
      }
    }
  }

  private learn(word: string): number {
    const stem = singular(word.normalize('NFD').replace(/[\u0300-\u036f]/g, ''));
    const term = this.byStem.get(stem) ?? FIRST_WORD + this.byStem.size;
    this.byStem.set(stem, term);
    this.bySpelling.set(word, term);
    return term;
  }
}

/** It need not give a real word, only the same one for "policy" and "policies". */
function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s') || /[sui]s$/.test(word)) return word;
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|s$/, '');
}
