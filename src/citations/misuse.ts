// A short span can be in its source word for word while its sentence says something else of it, as when "Sales fell by
// 5%" is cited for the "5%" of "Sales rose by 5%". Each sign of that is only a doubt, which leaves the claim to a judge.
import { isOtherValue, kindOf, matchesIn, type Match, type Piece } from './match';
import { stemOf } from './rivals';
import type { Setting } from './setting';
import type { Field } from './statements';
import type { Token } from './tokens';
import { COMMON_WORDS, CONTRASTS, REBUTTALS, THE_PAST } from './vocabulary';
import type { Wording } from './wording';
import { isUnspaced } from './words';

/** Whether the span's sentence seems to use the matched words in another sense than the source does. */
export function isMisused(match: Match, setting: Setting): boolean {
  const signs = [
    isContrasted,
    isOutdated,
    isRebutted,
    swapsEnds,
    turnsNegation,
    swapsRoles,
    changesSubject,
    takesOtherClause,
  ];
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

/** Beside the span stands a word such as "yearly", "rose" or "Tuesday", and the source has its rival there. */
function isContrasted({ field, reading, from, to }: Piece, { sentence, clause, inside }: Setting): boolean {
  // "Not open" may well mean "closed".
  if (clause.some(({ isNegated }) => isNegated)) return false;
  const matched = reading.tokens.slice(Math.max(from, reading.keyLength), to);
  return CONTRASTS.some((contrast) => {
    const claimed = sentence.text.search(contrast) < 0 ? [] : sidesBeside(inside, sentence, contrast);
    if (claimed.length === 0) return false;
    const ofKey = Array.from(wordsOfKey(field).matchAll(contrast), sideOf);
    const stated = [...ofKey, ...sidesBeside(matched, reading.wording, contrast)];
    return stated.length > 0 && !claimed.some((side) => stated.includes(side));
  });
}

/** An opening as short as "In 2023," holds for the rest of its sentence. */
const LONGEST_OPENING = 3;

/** The sides of a contrast that stand closest before and after a span, in its own clause. */
function sidesBeside(span: Token[], { text, tokens }: Wording, contrast: RegExp): string[] {
  const [first, last] = [span[0], span.at(-1)];
  if (!first || !last) return [];
  const earlier = tokens.filter(({ clause }) => clause < first.clause);
  const start = earlier.length > LONGEST_OPENING ? earlier.at(-1)!.end : 0;
  const end = tokens.find(({ clause }) => clause > last.clause)?.start;
  const found = [...text.slice(start, end).matchAll(contrast)];
  const isBefore = ({ index }: RegExpExecArray): boolean => start + index < first.start;
  return [found.findLast(isBefore), found.find((match) => !isBefore(match))].flatMap((match) =>
    match ? sideOf(match) : [],
  );
}

/** Each side of a contrast is one group of its pattern. In a pattern with no groups, each word is a side of its own. */
function sideOf(match: RegExpExecArray): string {
  return match.length > 1 ? String(match.findLastIndex(Boolean)) : match[0];
}

function wordsOfKey({ key }: Field): string {
  return key.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ').toLowerCase();
}

/** "The price is «50»", where 50 is the `old_price`. */
function isOutdated({ field }: Piece, { sentence }: Setting): boolean {
  return /^(?:old|prev|previous|former) /.test(wordsOfKey(field)) && !THE_PAST.test(sentence.text);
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

/** "Shipping takes «5 days»", where it is refunds that take 5 days. */
function changesSubject({ reading: { tokens, keyLength }, from }: Piece, { before, sentence }: Setting): boolean {
  if (from - keyLength < 2 || before.length < 2) return false;
  const [subject, verb] = before.slice(-2) as [Token, Token];
  const [statedSubject, statedVerb] = tokens.slice(from - 2, from) as [Token, Token];
  // In a script without spaces, a token is only a part of a word.
  if (![subject, verb, statedSubject].every((token) => isTelling(token) && !isUnspaced(token.text))) return false;
  return holds([statedVerb], verb) && !holds(tokens, subject) && !holds(sentence.tokens, statedSubject);
}

/** "The webcam is «899»", where the webcam costs 249 and the lamp 899. */
function takesOtherClause(piece: Piece, { tokens: claimed, sentence }: Setting): boolean {
  const figure = claimed.length === 1 ? claimed[0]!.figure : undefined;
  if (!figure) return false;
  const isNamed = (token: Token): boolean => holds(sentence.tokens, token);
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

function holds(tokens: Token[], word: Token): boolean {
  return tokens.some(({ text }) => stemOf(text) === stemOf(word.text));
}

function isTelling({ figure, text }: Token): boolean {
  return !figure && !COMMON_WORDS.has(text);
}
