// Signs of misuse in which a sentence follows its source, but has another word in one place, or two words the wrong way round.
import { denies } from './assertion';
import { clauseOf, matchedTokens, valueTokens, type Piece } from './match';
import type { Statement } from './statements';
import { hasNoun, isSameNoun, isTelling, type Token } from './tokens';
import type { Usage } from './usage';
import { COORDINATORS, DETERMINERS, LIGHT_WORDS } from './vocabulary';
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
  if (!kind || !noun || !statedKind || !statedNoun || noun.link !== 'none' || PREPOSITIONS.has(kind.text)) return false;
  return [kind, noun, statedKind].every(isTelling) && isSameNoun(noun, statedNoun);
}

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
    // "In total" is no condition, and that of "for each user" begins at "each".
    const isCondition = noun && isTelling(noun) && noun.text !== 'total' && !PREPOSITIONS.has(noun.text);
    return preposition && isCondition ? { preposition, noun } : [];
  });
}

function firstDifference(a: Token[], b: Token[]): number {
  const at = a.findIndex((token, i) => !b[i] || !isSameNoun(token, b[i]));
  return at < 0 ? a.length : at;
}
