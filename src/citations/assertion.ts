// Words can stand in a source without being asserted by it: under a negation or a condition, in a question, or struck out.
import { keyTokens, matchedTokens, valueTokens, type Match, type Piece } from './match';
import type { Statement } from './statements';
import type { Token } from './tokens';
import { clausesAround, isPhrase, type Usage } from './usage';
import { COMMON_WORDS, COORDINATORS, DENIALS, LATE_NEGATION, QUALIFIERS, RESERVATIONS } from './vocabulary';
import { Wording } from './wording';
import { isWholeRun } from './words';

/** Whether the source asserts the words that matched as the answer does: both affirm them, or both deny them. */
export function isAsserted({ statement, pieces }: Match, usage: Usage): boolean {
  return pieces.every((piece) => {
    const { text } = piece.reading.wording;
    const matched = matchedTokens(piece);
    const [first, last] = [matched[0], matched.at(-1)];
    if (!first || !last) return true;
    const isStruckOut = text.slice(0, first.start).split('~~').length % 2 === 0;
    const isAsked = text.endsWith('?') && !usage.sentence.text.includes('?');
    if (isStruckOut || isAsked) return false;
    // "Not accepted after 30 days" does bear out the figure of "within 30 days", so a figure may leave a denial behind.
    if (usage.tokens.every(({ figure }) => figure))
      return !usage.clause.some((token) => usage.before.includes(token) && denies(token)) || isDenied(piece, statement);
    if (!first.isNegated && !isWholeRun(text, first.start, last.end)) return false;

    const qualifier = qualifierBefore(first, text) ?? /^-free\b/.exec(text.slice(last.end))?.[0];
    if (qualifier && !usage.sentence.text.includes(qualifier)) return false;
    if (LATE_NEGATION.test(text.slice(last.end)) && !LATE_NEGATION.test(usage.around.after)) return false;
    if (!agreeOnDenial(piece, statement, usage)) return false;

    // A condition changes a whole statement wherever it stands, but a name or a value only if it comes first in its clause.
    const clauseStart = clausesAround(matched, piece.reading.wording.tokens)[0]?.start;
    const scope = isPhrase(usage.tokens) ? text.slice(clauseStart, first.start) : text;
    const reservations = scope.match(RESERVATIONS) ?? [];
    return reservations.every((word) => usage.sentence.text.includes(word)) && keepsRoles(piece, usage);
  });
}

export function qualifierBefore({ start }: Token, text: string): string | undefined {
  return QUALIFIERS.exec(text.slice(Math.max(0, start - 12), start))?.[0].trim();
}

function agreeOnDenial(piece: Piece, statement: Statement, usage: Usage): boolean {
  const denials = governing(usage.inside, usage.sentence.tokens, usage.leadIn).filter(denies);
  if (isDenied(piece, statement)) return denials.length > 0;
  // The "no" of "It is «Paid» with no fees" is about the fees, and "It is «Paid» - nothing is due" denies no payment.
  const isAboutLaterWords = (token: Token): boolean =>
    (token.isNegated || token.text === 'nothing') &&
    usage.after.includes(token) &&
    usage.before.length > 0 &&
    token.link !== 'is';
  return denials.every(isAboutLaterWords);
}

/** As in "Do not wash, iron or", where the negation reaches past a comma. */
const ENDS_DENIED_LIST = /\b(?:not|never)(?: \w+){1,3}(?:,(?: \w+){1,3}){1,6},? or $/;

/** Whether the source denies the matched words in their sentence, in their key, or in the lead-in of their list. */
export function isDenied(piece: Piece, { leadIn = '' }: Statement): boolean {
  const { field, reading, from } = piece;
  const matched = matchedTokens(piece);
  const words = reading.keyLength > 0 ? valueTokens(field) : reading.tokens;
  return (
    ENDS_DENIED_LIST.test(reading.wording.text.slice(0, matched[0]?.start)) ||
    governing(matched, words, leadIn ? new Wording(leadIn).tokens : []).some(denies) ||
    keyTokens(field).slice(0, Math.min(from, reading.keyLength)).some(denies)
  );
}

/**
 * The other words that bear on a part of a sentence. They are the rest of its clause. For an item of a list, they are also
 * what introduces the list, and what the sentence says of the list as a whole.
 */
function governing(part: readonly Token[], sentence: readonly Token[], leadIn: readonly Token[]): Token[] {
  const [first, last] = [part[0], part.at(-1)];
  if (!first || !last) return [];
  const before = sentence.filter(({ start }) => start < first.start);
  const after = sentence.filter(({ start }) => start > last.start);
  const own = clausesAround(part, [...before, ...after]);
  const isWholeStatement = [...own, ...part].some(({ link }) => link === 'is');
  const introduction = isWholeStatement ? [] : [...afterLastBut(leadIn), ...beforeColon([...before, first])];
  const isSetApart = (token?: Token): boolean => !token || !own.includes(token) || COORDINATORS.has(token.text);
  if (!isPhrase(part) || !isSetApart(before.at(-1)) || !isSetApart(after[0])) return [...introduction, ...own];
  // The list ends where the sentence turns, as in "paid, but not sent".
  const turn = after.findIndex(({ text, link, isNegated }) => text === 'but' || (isNegated && link === 'pause'));
  // The "No" of "No, «Unpaid»" answers the question.
  const opening = before[0]?.text === 'no' ? before.slice(1) : before;
  return [...introduction, ...opening, ...(turn < 0 ? after : after.slice(0, turn))];
}

/** "I found no date, but this is what I have:" denies nothing in its list. */
function afterLastBut(leadIn: readonly Token[]): Token[] {
  return leadIn.slice(leadIn.findLastIndex(({ text, link }) => text === 'but' && link === 'pause') + 1);
}

function beforeColon(tokens: Token[]): Token[] {
  const colon = tokens.findLastIndex(({ link }) => link === 'colon');
  return colon < 1 ? [] : clausesAround([tokens[colon]!], tokens.slice(0, colon));
}

export function denies({ isNegated, text }: Token): boolean {
  return isNegated || DENIALS.has(text);
}

/** "Alice owes Bob" is not in "The brother of Alice owes Bob's son", nor "Refunds are free" in "Small refunds are free". */
function keepsRoles({ reading: { tokens, keyLength }, from, to }: Piece, usage: Usage): boolean {
  if (isPhrase(usage.tokens)) return true;
  if (tokens[to]?.text === 's' && usage.after[0]?.text !== 's') return false;
  const [previous, first] = [tokens[from - 1], tokens[from]!];
  const opensSentence = usage.before.length === 0 && /^\P{L}*\p{Lu}/u.test(usage.span.written);
  if (!opensSentence || !previous || from <= keyLength || COMMON_WORDS.has(first.text) || first.figure) return true;
  if (first.link !== 'none') return first.link !== 'of';
  return COMMON_WORDS.has(previous.text) && !/^(?:to|for|from|with|by|about|some)$/.test(previous.text);
}
