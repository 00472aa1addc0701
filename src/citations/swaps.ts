// Signs of misuse in which a sentence follows its source, but has another word in one place, or two words the wrong way round.
import { clauseOf, valueTokens, type Piece } from './match';
import type { Statement } from './statements';
import { hasNoun, isSameNoun, isTelling, type Token } from './tokens';
import type { Usage } from './usage';
import { DETERMINERS } from './vocabulary';
import { isUnspaced, stemOf } from './words';

/** "Alice owes Bob «$5»", where Bob owes Alice: the words on both sides of one word have changed places. */
export function swapsRoles(piece: Piece, { clause }: Usage): boolean {
  const stated = clauseOf(piece).map(({ text }) => text);
  return clause.slice(1, -1).some((middle, i) => {
    const [left, right] = [clause[i]!, clause[i + 2]!];
    const isBetweenNames = [left, right].every((token) => isTelling(token) && token.link !== 'is');
    if (!isBetweenNames || middle.link === 'is' || !(isTelling(middle) || middle.text === 'to')) return false;
    const at = stated.indexOf(middle.text);
    return (
      at > 0 && stated.indexOf(left.text) > at && stated.includes(right.text) && stated.lastIndexOf(right.text) < at
    );
  });
}

/** "Shipping takes «5 days»", where it is refunds that take 5 days: the same words lead up to the span from another subject. */
export function changesSubject({ reading: { tokens, keyLength }, from }: Piece, { before, sentence }: Usage): boolean {
  const [claimed, stated] = [before.toReversed(), tokens.slice(keyLength, from).toReversed()];
  const at = firstDifference(claimed, stated);
  const opening = stated.findLast(isTelling);
  // In "Backups run nightly and are kept for", the subject stands before the first verb.
  const isSecondVerb = stated[at]?.text === 'and' && stated[at - 1]?.link === 'is';
  const [subject, statedSubject] = [claimed[at], isSecondVerb ? opening : stated[at]];
  // In a script without spaces, a token is only a part of a word.
  if (!subject || !statedSubject || isUnspaced(subject.text) || !claimed.slice(0, at).some(isTelling)) return false;
  const opensSentence = ![...claimed.slice(at + 1), ...stated.slice(at + 1)].some(isTelling);
  if (at > 1 && !opensSentence && !isSecondVerb) return false;
  // "Items can be returned within" keeps the subject of "Returns are accepted within".
  const keepsSubject = !!opening && before.some(({ text }) => stemOf(text) === stemOf(opening.text));
  if (claimed[0]!.text === 'within' && opening !== statedSubject && keepsSubject) return false;
  return (
    isTelling(subject) &&
    isTelling(statedSubject) &&
    !hasNoun(tokens, subject) &&
    !hasNoun(sentence.tokens, statedSubject)
  );
}

/** "«28 days» of sick leave", where they are of paid leave: the same noun follows the span, after another word. */
export function changesKind({ reading: { tokens }, to }: Piece, { after }: Usage): boolean {
  const stated = tokens.slice(to);
  const at = firstDifference(after, stated);
  const [kind, noun, statedKind, statedNoun] = [after[at], after[at + 1], stated[at], stated[at + 1]];
  if (!kind || !noun || !statedKind || !statedNoun || noun.link !== 'none') return false;
  return [kind, noun, statedKind].every(isTelling) && isSameNoun(noun, statedNoun);
}

/** One word takes up to this many tokens in a script without spaces. */
const LONGEST_UNSPACED_WORD = 3;

/**
 * "Support answers chat within «4 hours»", where it answers email: the words before the span are the source's, but for the
 * verb's object. Another verb is left alone, since it is mostly a synonym.
 */
export function changesObject({ reading: { tokens, keyLength }, from }: Piece, { before, sentence }: Usage): boolean {
  const [claimed, stated] = [before.toReversed(), tokens.slice(keyLength, from).toReversed()];
  const at = firstDifference(claimed, stated);
  const [word, statedWord] = [claimed[at], stated[at]];
  const verb = claimed[at + 1];
  if (at === 0 || !word || !statedWord || !verb || word.link === 'is' || statedWord.link === 'is') return false;
  if (![verb, word, statedWord].every(isTelling) || hasNoun(tokens, word) || hasNoun(sentence.tokens, statedWord))
    return false;
  const resumesAfter = (length: number): boolean =>
    firstDifference(claimed.slice(at + length), stated.slice(at + length)) >= 2;
  const longest = isUnspaced(word.text) ? LONGEST_UNSPACED_WORD : 1;
  return Array.from({ length: longest }, (_, i) => i + 1).some(resumesAfter);
}

/** "«45 days» from purchase", where they run from delivery, or "«2 years» for phones", where they are for laptops. */
export function changesCondition(piece: Piece, { clause, sentence }: Usage, { context }: Statement): boolean {
  const known = [...piece.reading.tokens, ...context.flatMap(valueTokens)];
  return hasOtherCondition(clause, clauseOf(piece), sentence.tokens, known);
}

/** Whether two clauses have the same preposition, each before a word that is nowhere in the other's sentence. */
export function hasOtherCondition(clause: Token[], stated: Token[], sentence: Token[], statement: Token[]): boolean {
  const newIn = (tokens: Token[], others: Token[]): string[] =>
    conditionsIn(tokens)
      .filter(({ noun }) => !others.some(({ text }) => stemOf(text) === stemOf(noun.text)))
      .map(({ preposition }) => preposition);
  const dropped = newIn(stated, sentence);
  return newIn(clause, statement).some((preposition) => dropped.includes(preposition));
}

/** The prepositions that say where, when or for whom something holds. Those with the same value mean the same. */
const PREPOSITIONS = new Map([
  ...['for', 'on', 'in', 'at', 'by'].map((word) => [word, word] as const),
  ...['from', 'after', 'since'].map((word) => [word, 'from'] as const),
  ...['per', 'each', 'every'].map((word) => [word, 'per'] as const),
]);

function conditionsIn(clause: Token[]): { preposition: string; noun: Token }[] {
  return clause.flatMap((token, i) => {
    // "Within 45 days of delivery" counts from the delivery.
    const isStart = token.link === 'of' && clause[i - 2]?.text === 'within';
    const preposition = isStart ? 'from' : PREPOSITIONS.get(token.text);
    const noun = clause.slice(isStart ? i : i + 1).find(({ text }) => !DETERMINERS.has(text));
    return preposition && noun && isTelling(noun) && !PREPOSITIONS.has(noun.text) ? { preposition, noun } : [];
  });
}

function firstDifference(a: Token[], b: Token[]): number {
  const at = a.findIndex((token, i) => !b[i] || !isSameNoun(token, b[i]));
  return at < 0 ? a.length : at;
}
