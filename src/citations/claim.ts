import type { Figure } from './figure';
import { figuresIn } from './figures';
import { fold, type Folded } from './fold';
import { sequencesIn } from './sequences';
import { wordAt, wordsIn, type Word } from './words';

/** What a cited span says, in the terms that can be looked up. */
export interface Claim extends Folded {
  written: string;
  figures: Figure[];
  /** Figures whose order counts, such as the parts of a telephone number or a score. */
  sequences: Figure[][];
  words: Word[];
}

// These turn data into a sentence and add nothing. As written, since the "A" of "Plan A" does count.
export const FILLERS = new Set(['the', 'The', 'a', 'an', 'An', 'is', 'are', 'of', '的', '是', '为']);

// The numbers of a Markdown list are not figures.
const LIST_MARKER = /(?<=^|\n)[ \t]*\d\d?[.)](?= \S)/g;

// The same words in another order make another address, so it counts as one word too.
const ADDRESS = /(?:https?:\/\/|(?<![\w.+-])[\w.+-]+@)[\w./%?&=#~+-]*\w/g;

export function claimOf(written: string): Claim {
  const folded = fold(written);
  const text = folded.text.includes('\n')
    ? folded.text.replace(LIST_MARKER, (marker) => ' '.repeat(marker.length))
    : folded.text;
  const figures = figuresIn(text);
  // On one line, "1. Pay" may as well be the end of a sentence.
  if (figures[0] && text.search(LIST_MARKER) === 0) figures[0].isVague = true;
  const claim: Claim = {
    text,
    unfold: folded.unfold,
    written,
    figures,
    sequences: sequencesIn(text, figures),
    words: [],
  };
  for (let i = 0; i <= figures.length; i++) {
    const between = { start: figures[i - 1]?.end ?? 0, end: figures[i]?.start ?? text.length };
    for (const word of wordsIn(text, between)) if (!isFiller(claim, word)) claim.words.push(word);
  }
  for (const { 0: address, index: start } of /[@/]/.test(text) ? text.matchAll(ADDRESS) : []) {
    claim.words.push(wordAt(text, start, address, false));
  }
  return claim;
}

export function isFiller({ written, unfold }: Claim, word: Word): boolean {
  if (word.text.length > 3) return false;
  const { start, end } = unfold(word);
  return FILLERS.has(written.slice(start, end));
}
