// A sign of misuse that needs no fixed pattern: the sentence and its source are laid side by side, by the words that they share.
import { denies } from './assertion';
import { clauseOf, matchedTokens, valueTokens, type Piece } from './match';
import type { Statement } from './statements';
import { isTelling, type Token } from './tokens';
import type { Usage } from './usage';
import { COORDINATORS, LIGHT_WORDS } from './vocabulary';
import { isUnspaced, stemOf } from './words';

/**
 * "Third-quarter profit was «$412»", where it was revenue: between the same two words, the sentence and its source each have
 * a word that the other lacks. The verb that leads to the span is left alone, since another verb is mostly a synonym.
 */
export function replacesWord(piece: Piece, { inside, clause, sentence }: Usage, { context }: Statement): boolean {
  const matched = matchedTokens(piece);
  // In Chinese, one clause often lists several spans, and the others would count as new words.
  const isList = clause.some(({ text }) => isUnspaced(text) && COORDINATORS.has(text));
  if (!inside[0] || !matched[0] || isList) return false;
  const { tokens, keyLength } = piece.reading;
  const claimed = withConditions(clause, sentence.tokens);
  const stated = withConditions(clauseOf(piece), tokens.slice(keyLength));
  // A translation replaces every word.
  const hasUnspaced = (some: Token[]): boolean => some.some(({ text }) => isUnspaced(text));
  if (hasUnspaced(claimed) !== hasUnspaced(stated)) return false;
  const verb = verbBefore(inside[0], claimed);
  const verbs = verb.length > 0 ? [...verb, ...verbBefore(matched[0], stated)] : [];
  const withoutVerb = (some: Token[]): Token[] => some.filter((token) => !verbs.includes(token));
  const known = [...stated, ...tokens.slice(0, keyLength), ...context.flatMap(valueTokens)];
  const dropped = gapsIn(withoutVerb(stated), matched, sentence.tokens);
  return gapsIn(withoutVerb(claimed), inside, known).some((gap) => dropped.includes(gap));
}

/** The last word before a span that says something, unless "is" or "was" leads to the span. Two ideographs make a word. */
export function verbBefore(first: Token, clause: Token[]): Token[] {
  const lead = clause.slice(0, clause.indexOf(first) + 1);
  const end = lead.slice(0, -1).findLastIndex((token) => isTelling(token) && !AFTER_VERB.has(token.text)) + 1;
  if (lead.slice(end).some(({ link, text }) => link !== 'none' || /^(?:was|were|be)$/.test(text))) return [];
  const words = lead.slice(0, end);
  return endsWithObject(words) ? [] : words.slice(isUnspaced(words.at(-1)?.text ?? '') ? -2 : -1);
}

/** In "You can return shoes" or "The store ships books", the verb is the last word but one. */
function endsWithObject(words: Token[]): boolean {
  const [before, verb, last] = [words.at(-3), words.at(-2), words.at(-1)];
  if (!before || !verb || !isTelling(verb) || last!.link !== 'none') return false;
  return /^(?:can|may|must|should|will)$/.test(before.text) || /(?:[^s]s|ed)$/.test(verb.text);
}

/** Besides the common words, these may stand between a verb and the span. */
const AFTER_VERB = new Set(['within', 'after', 'until', 'up', 'back', 'both']);

/** A clause, with any others of its sentence that open with "if" or "when". */
function withConditions(clause: Token[], sentence: Token[]): Token[] {
  const opensCondition = ({ text, clause: own }: Token, i: number): boolean =>
    /^(?:if|when)$/.test(text) && sentence[i - 1]?.clause !== own;
  const kept = new Set([...clause, ...sentence.filter(opensCondition)].map((token) => token.clause));
  return sentence.filter((token) => kept.has(token.clause));
}

/** For each run of words that `others` lacks, the shared words or the span on its two sides, as "left right". */
function gapsIn(clause: Token[], span: Token[], others: Token[]): string[] {
  const shared = new Set(others.map(({ text }) => stemOf(text)));
  const gaps: string[] = [];
  let left = '';
  let newWords = 0;
  const reach = (right: string): void => {
    if (newWords >= 1) gaps.push(`${left} ${right}`);
    [left, newWords] = [right, 0];
  };
  for (const token of clause) {
    if (span.includes(token)) reach('«»');
    else if (!isTelling(token) || denies(token) || LIGHT_WORDS.has(token.text) || AFTER_VERB.has(token.text)) continue;
    else if (shared.has(stemOf(token.text))) reach(stemOf(token.text));
    else newWords += isUnspaced(token.text) ? 0.5 : 1;
  }
  reach('');
  return gaps;
}
