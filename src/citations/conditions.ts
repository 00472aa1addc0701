// A value often holds only for someone, somewhere or from some moment, and a sentence can keep the value but change that.
import { clauseOf, valueTokens, type Piece } from './match';
import type { Statement } from './statements';
import { isTelling, type Token } from './tokens';
import type { Usage } from './usage';
import { DETERMINERS, PREPOSITIONS } from './vocabulary';
import { stemOf } from './words';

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
