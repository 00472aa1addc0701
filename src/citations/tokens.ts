import { matchAt, testAt } from '../common/sticky';
import type { Range } from '../json/parse';
import type { Figure } from './figure';
import type { Folded } from './fold';
import { unitLengthAt } from './units';
import { COMMON_WORDS, CONJUNCTIONS, HAN_NEGATION, NEGATIONS, PART_OF_NEGATION } from './vocabulary';
import { singularOf, WORD } from './words';

/** A word, a figure with its unit, or one character of a script without spaces. The range is in the folded text. */
export interface Token extends Range {
  /** For a figure, its key, which is the same for all its spellings. */
  text: string;
  figure: Figure | undefined;
  /** A word such as "not" is no token. It marks the token that follows it. */
  isNegated: boolean;
  /** What stands between it and the token before, apart from spaces and articles. */
  link: 'none' | 'is' | 'of' | 'colon' | 'pause';
  /** Counts the commas, full stops and conjunctions before it. */
  clause: number;
}

/** A word that helps to tell one statement from another: no figure, and no word as common as "with". */
export function isTelling({ figure, text }: Token): boolean {
  return !figure && !COMMON_WORDS.has(text);
}

/** Whether two tokens are one word, in the singular or the plural. */
export function isSameNoun(a: Token, b: Token): boolean {
  return singularOf(a.text) === singularOf(b.text);
}

export function hasNoun(tokens: readonly Token[], noun: Token): boolean {
  return tokens.some((token) => isSameNoun(token, noun));
}

// These turn data into a sentence and add nothing.
const LINKS = new Map<string, Token['link']>([
  ['is', 'is'],
  ['are', 'is'],
  ['of', 'of'],
  ...[...'是为為'].map((word) => [word, 'colon'] as const),
]);
const ARTICLES = new Set(['the', 'a', 'an', '的']);
/** In a range, "10 to 20" says the same as "10-20". */
const BETWEEN_FIGURES = new Set(['to', 'and', '至', '到']);
const PAUSE = /[,;!?、。]|\.\s/;
const NUMBER_SIGN = /no\. ?\d/y;
const CONTRACTED = new Map(Object.entries({ "can't": 'can', cannot: 'can', "won't": 'will', "shan't": 'shall' }));

/** `written` is the text before it was folded, and `figures` are those of the folded text. */
export function tokensIn(written: string, { text, unfold }: Folded, figures: readonly Figure[]): Token[] {
  const tokens: Token[] = [];
  let isNegated = false;
  let link: Token['link'] = 'none';
  let clause = 0;
  let done = 0;

  const passOver = (start: number, end: number): void => {
    const gap = start - done > 1 || text[done] !== ' ' ? text.slice(done, start) : '';
    if (PAUSE.test(gap)) {
      endClause();
      [link, clause] = ['pause', clause + 1];
    } else if (gap.includes(':')) link = 'colon';
    done = end;
  };
  const add = (start: number, word: string, figure?: Figure): void => {
    tokens.push({ start, end: done, text: word, figure, isNegated, link, clause });
    [link, isNegated] = ['none', false];
  };
  // A negation with nothing after it is a word of its own, as in "Refundable: no".
  const endClause = (): void => {
    if (!isNegated) return;
    isNegated = false;
    add(done - 1, 'no');
  };
  const addWord = (start: number, word: string): void => {
    passOver(start, start + word.length);
    const auxiliary = CONTRACTED.get(word) ?? (word.endsWith("n't") ? word.slice(0, -3) : undefined);
    if (
      auxiliary !== undefined ||
      (NEGATIONS.has(word) && !testAt(NUMBER_SIGN, text, start)) ||
      (word.length === 1 && testAt(HAN_NEGATION, text, start))
    ) {
      if (auxiliary) addWord(start, auxiliary);
      done = start + word.length;
      // "Does not ship" is the opposite of "ships".
      if (!isNegated && /^(?:do|does)$/.test(tokens.at(-1)?.text ?? '')) ({ link } = tokens.pop()!);
      isNegated = true;
      // 未 (not yet) is the opposite of 已 (already).
      if (word === '未') add(start, '已');
    } else if (LINKS.has(word)) {
      if (link !== 'pause') link = LINKS.get(word)!;
    } else if (!isArticle(word, start) && !(isNegated && PART_OF_NEGATION.has(word))) {
      if (CONJUNCTIONS.has(word)) clause++;
      add(start, word);
    }
  };
  // The "A" of "Plan A" is a name.
  const isArticle = (word: string, start: number): boolean =>
    ARTICLES.has(word) &&
    !(word === 'a' && written[unfold({ start, end: start }).start] === 'A' && !opensSentence(text, start));

  for (let i = 0; i <= figures.length; i++) {
    const figure = figures[i];
    const from = done;
    const between = text.slice(from, Math.max(from, figure?.start ?? text.length));
    if (i > 0 && figure && BETWEEN_FIGURES.has(between.trim())) done = figure.start;
    else {
      for (let word = matchAt(WORD, between, 0); word; word = WORD.exec(between)) {
        let start = from + word.index;
        for (const part of word[1] ?? [word[0]]) {
          addWord(start, part);
          start += part.length;
        }
      }
    }
    if (!figure) break;
    passOver(figure.start, figure.end + (figure.unit ? unitLengthAt(text, figure.end) : 0));
    add(figure.start, figure.key, figure);
  }
  endClause();
  return tokens;
}

function opensSentence(text: string, start: number): boolean {
  return (
    /(?:^|[.!?:\n])[\s*"]*$/.test(text.slice(Math.max(0, start - 8), start)) &&
    /^a [a-z\d]/.test(text.slice(start, start + 3))
  );
}
