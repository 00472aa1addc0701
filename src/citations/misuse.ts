// A short span can be in its source word for word while its sentence says something else of it, as when "Sales fell by
// 5%" is cited for the "5%" of "Sales rose by 5%". Each sign of that is only a doubt, which leaves the claim to a judge.
import { isOtherValue, kindOf, matchesIn, type Match, type Piece } from './match';
import { stemOf } from './rivals';
import type { Setting } from './setting';
import type { Token } from './tokens';
import { COMMON_WORDS, CONTRASTS, REBUTTALS } from './vocabulary';

/** Whether the span's sentence seems to use the matched words in another sense than the source does. */
export function isMisused(match: Match, setting: Setting): boolean {
  const signs = [isContrasted, isRebutted, swapsEnds, turnsNegation, swapsRoles, takesOtherClause];
  return (
    isCutShort(match, setting) ||
    (setting.before.length + setting.after.length > 0 &&
      match.pieces.some((piece) => signs.some((sign) => sign(piece, setting))))
  );
}

/** The tags leave out a part that changes the value, as in "«10» days", "-«40»" or "un«paid»". */
function isCutShort({ statement }: Match, { tokens, inside }: Setting): boolean {
  if (inside.length !== tokens.length) return false;
  return inside.some((whole, i) => {
    const { figure, text } = tokens[i]!;
    if (!figure) return whole.text !== text && /^[a-z]+$/.test(text) && whole.text.endsWith(text);
    if (!whole.figure || kindOf(whole.figure) !== 'number') return false;
    if (whole.text !== text) return true;
    if (whole.figure.unit === figure.unit) return false;
    const withUnit = matchesIn(statement, [whole]);
    return withUnit.length > 0 && withUnit.every(({ conflicts }) => conflicts.length > 0);
  });
}

/** Of words such as "monthly" and "yearly", the one closest to the span is not the one that the source has. */
function isContrasted({ field, reading }: Piece, { sentence, clause, inside }: Setting): boolean {
  if (inside.length === 0) return false;
  const start = clause[0]!.start;
  const text = sentence.text.slice(start, clause.at(-1)!.end);
  const [from, to] = [inside[0]!.start - start, inside.at(-1)!.end - start];
  const key = field.key.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ').toLowerCase();
  return CONTRASTS.some((contrast) => {
    const distanceOf = ({ index, 0: word }: RegExpExecArray): number =>
      Math.max(from - index - word.length, index - to);
    const closest = [...text.matchAll(contrast)].sort((a, b) => distanceOf(a) - distanceOf(b))[0];
    if (!closest) return false;
    const stated = Array.from(`${key} ${reading.wording.text}`.matchAll(contrast), sideOf);
    return stated.length > 0 && !stated.includes(sideOf(closest));
  });
}

/** Each side of a contrast is one group of its pattern. */
function sideOf(match: RegExpExecArray): number {
  return match.findLastIndex(Boolean);
}

function isRebutted({ reading }: Piece, { sentence }: Setting): boolean {
  return REBUTTALS.test(sentence.text) && !REBUTTALS.test(reading.wording.text);
}

/** "From «Rome»", where Rome is the value of `to`. */
function swapsEnds({ field }: Piece, { before }: Setting): boolean {
  return /^(?:from to|to from)$/i.test(`${before.at(-1)?.text} ${field.key}`);
}

/** "Refunds take «30 days»", where they do not take 30 days. */
function turnsNegation(piece: Piece, { clause }: Setting): boolean {
  const stated = clauseOf(piece);
  return clause.filter(isTelling).some(({ text, isNegated }) => {
    const same = stated.filter((token) => stemOf(token.text) === stemOf(text));
    return same.length > 0 && same.every((token) => token.isNegated !== isNegated);
  });
}

/** "Alice owes Bob «$5»", where Bob owes Alice: the words on both sides of one word have changed places. */
function swapsRoles(piece: Piece, { clause }: Setting): boolean {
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

/** "The webcam is «899»", where the webcam costs 249 and the lamp 899. */
function takesOtherClause(piece: Piece, { tokens: claimed, sentence }: Setting): boolean {
  const figure = claimed.length === 1 ? claimed[0]!.figure : undefined;
  if (!figure) return false;
  const isNamed = (token: Token): boolean => sentence.tokens.some(({ text }) => stemOf(text) === stemOf(token.text));
  const own = clauseOf(piece).filter(isTelling);
  const { tokens, keyLength } = piece.reading;
  const rivals = tokens.filter((token) => token.figure && isOtherValue(figure, token.figure));
  const onlyElsewhere = tokens
    .slice(keyLength)
    .filter((token) => isTelling(token) && rivals.some(({ clause }) => clause === token.clause))
    .filter((token) => !own.some(({ text }) => text === token.text));
  const onlyHere = own.filter(
    (word) => !tokens.some(({ text, clause }) => text === word.text && clause !== word.clause),
  );
  return onlyHere.length > 0 && !onlyHere.some(isNamed) && onlyElsewhere.some(isNamed);
}

/** The source's clauses in which the matched words stand. */
function clauseOf({ reading: { tokens, keyLength }, from, to }: Piece): Token[] {
  const [first, last] = [tokens[from]!.clause, tokens[to - 1]!.clause];
  return tokens.slice(keyLength).filter(({ clause }) => clause >= first && clause <= last);
}

function isTelling({ figure, text }: Token): boolean {
  return !figure && !COMMON_WORDS.has(text);
}
