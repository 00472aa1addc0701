// Signs of misuse in which a sentence follows its source, but has another word in one place, or two words the wrong way round.
import { clauseOf, type Piece } from './match';
import { hasNoun, isSameNoun, isTelling, type Token } from './tokens';
import type { Usage } from './usage';
import { PREPOSITIONS } from './vocabulary';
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

function firstDifference(a: Token[], b: Token[]): number {
  const at = a.findIndex((token, i) => !b[i] || !isSameNoun(token, b[i]));
  return at < 0 ? a.length : at;
}
