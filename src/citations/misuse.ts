// A short span can be in its source word for word while its sentence says something else of it, as when "Sales fell by
// 5%" is cited for the "5%" of "Sales rose by 5%". Each sign of that is only a doubt, which leaves the claim to a judge.
import { denies, isDenied, qualifierBefore } from './assertion';
import { changesCondition } from './conditions';
import {
  clauseOf,
  isOtherValue,
  keyTokens,
  kindOf,
  matchedTokens,
  matchesIn,
  readingsOf,
  readName,
  valueTokens,
  type Match,
  type Piece,
} from './match';
import { isOutdated, namesOtherKey, renamesKey, swapsEnds, wordsOfKey } from './other-keys';
import { replacesWord } from './replaced-words';
import type { Field, Statement } from './statements';
import { changesKind, changesSubject, swapsRoles } from './swaps';
import { hasNoun, isTelling, type Token } from './tokens';
import { clausesAround, isPhrase, type Usage } from './usage';
import {
  ASIDES,
  BOUNDS,
  COMMON_WORDS,
  CONTRASTS,
  COORDINATORS,
  EXCLUSIVES,
  FILLERS,
  FORECASTS,
  NOT_YET_FACT,
  POSSIBILITIES,
  REBUTTALS,
  RESERVATIONS,
  UNIVERSALS,
} from './vocabulary';
import type { Wording } from './wording';
import { singularOf, stemOf } from './words';

/** Each tells of one way in which a sentence can misuse a span. */
const SIGNS: ((piece: Piece, usage: Usage, statement: Statement) => boolean)[] = [
  addsPredicate,
  dropsPredicate,
  addsReservation,
  dropsForecast,
  changesBound,
  isContrasted,
  isOutdated,
  isRebutted,
  swapsEnds,
  turnsNegation,
  swapsRoles,
  changesSubject,
  changesKind,
  replacesWord,
  changesCondition,
  namesOtherKey,
  renamesKey,
  takesOtherClause,
];

/** Whether the span's sentence seems to use the matched words in another sense than the source does. */
export function isMisused(match: Match, usage: Usage): boolean {
  if (isCutShort(match, usage)) return true;
  return !usage.isAlone && match.pieces.some((piece) => SIGNS.some((sign) => sign(piece, usage, match.statement)));
}

/** "Both orders are «Paid»", where the statement does not itself speak of both or all. */
export function generalises({ pieces }: Match, usage: Usage): boolean {
  // "Both «Norway» and Sweden" names the two that it means.
  if (usage.before.at(-1)?.text === 'both' && usage.after[0]?.text === 'and') return false;
  const isUniversal = textsAround(usage).some((text) => UNIVERSALS.test(text));
  return isUniversal && !pieces.some(({ reading }) => UNIVERSALS.test(reading.wording.text));
}

/** The text of the span's clause, before the span and after it. */
function textsAround({ sentence: { text }, clause, inside }: Usage): [string, string] {
  if (inside.length === 0) return ['', ''];
  return [text.slice(clause[0]!.start, inside[0]!.start), text.slice(inside.at(-1)!.end, clause.at(-1)!.end)];
}

/** "«Refunds» are impossible": the span is the subject, and the source lacks a word of what is said about it. */
function addsPredicate(piece: Piece, usage: Usage, statement: Statement): boolean {
  const { tokens, before, after, clause } = usage;
  const rest = after.filter((token) => clause.includes(token));
  const isSubject = rest[0]?.link === 'is' || !before.some((token) => clause.includes(token) && !isFunctionWord(token));
  if (!isSubject || (tokens.some(({ figure }) => figure) && isPhrase(tokens))) return false;
  const end = rest.findIndex(({ text }) => ASIDES.has(text) || COORDINATORS.has(text));
  // "Are not allowed" may stand for "are prohibited".
  const mayDeny = isDenied(piece, statement);
  const said = (end < 0 ? rest : rest.slice(0, end)).filter(
    (token) => !COMMON_WORDS.has(token.text) && !FILLERS.has(token.text) && !(mayDeny && denies(token)),
  );
  if (said.length === 0) return false;
  // `"in_stock": false` does not hold the words of "is in stock".
  const stated = [...statement.fields, ...statement.context, ...(statement.asked ?? [])]
    .filter((field) => !readingsOf(field)[0]!.isEmpty)
    .flatMap((field) => [...keyTokens(field), ...valueTokens(field)]);
  const words = [...stated, ...readName(`${statement.leadIn ?? ''} ${statement.tool ?? ''}`).tokens];
  const held = new Set(words.flatMap((token) => [termOf(token), ...(token.figure?.implies ?? [])]));
  return said.some((token) => !held.has(termOf(token)));
}

function termOf({ figure, text }: Token): string {
  return figure ? text : stemOf(text);
}

/** A word that can stand before a subject, as "and" or "your" does. */
function isFunctionWord({ text }: Token): boolean {
  return /^(?:and|but|or|so|also|that|your|our|my|their|[但而您你])$/.test(text);
}

/** "We have abolished «refunds»": the span is the subject in the source, and no word of what is said about it is kept. */
function dropsPredicate(piece: Piece, usage: Usage, statement: Statement): boolean {
  const { tokens, sentence, clause } = usage;
  if (statement.kind !== 'sentence' || !isPhrase(tokens) || tokens.some(({ figure }) => figure)) return false;
  const [matched, stated] = [matchedTokens(piece), clauseOf(piece)];
  if (matched.length === 0 || stated.slice(0, stated.indexOf(matched[0]!)).some(isTelling)) return false;
  const predicate = stated.slice(stated.indexOf(matched.at(-1)!) + 1);
  // "Shipped with DHL" has no subject.
  if (!predicate[0] || !(predicate[0].link === 'is' || isTelling(predicate[0]))) return false;
  if (predicate.some(denies) && clause.some(denies)) return false;
  const kept = new Set([...sentence.tokens, ...usage.leadIn].map(({ text }) => stemOf(text)));
  return !predicate.some((token) => isTelling(token) && kept.has(stemOf(token.text)));
}

/** "We have stopped shipping to «Norway»" or "It is partly «paid»": the answer takes back what the source says outright. */
function addsReservation({ reading }: Piece, usage: Usage): boolean {
  const { tokens, inside, sentence } = usage;
  if (!inside[0] || tokens.some(({ figure }) => figure)) return false;
  const [before] = textsAround(usage);
  const stated = reading.wording.text;
  const qualifier = qualifierBefore(inside[0], sentence.text) ?? '';
  // "Will be sunny" may report a forecast, but "will be shipped" is not "shipped".
  const isForecast = qualifier.endsWith(' be') && !/(?:ed|paid|sent)$/.test(inside[0].text);
  // A condition of the answer's own asserts nothing.
  const reservations = (before.match(RESERVATIONS) ?? []).filter((word) => !/^(?:if|如果|若)$/.test(word));
  const isAdded = [...reservations, isForecast ? '' : qualifier].some((word) => !stated.includes(word));
  return isAdded || (EXCLUSIVES.test(before) && !EXCLUSIVES.test(stated));
}

/** "Revenue was «$440 million»", where the company only expects that. */
function dropsForecast(piece: Piece, { sentence }: Usage): boolean {
  const stated = clauseOf(piece);
  const isForecast = FORECASTS.test(piece.reading.wording.text.slice(stated[0]?.start ?? 0, stated.at(-1)?.end ?? 0));
  return isForecast && statesAsFact(sentence) && !/\bwill\b|将/.test(sentence.text);
}

export function statesAsFact({ text }: Wording): boolean {
  return ![FORECASTS, POSSIBILITIES, NOT_YET_FACT].some((hedge) => hedge.test(text));
}

/** "More than «250»" where the source has 250, or "«20%» off" where it has "up to 20%". */
function changesBound(piece: Piece, { inside, sentence }: Usage): boolean {
  const [claimed, stated] = [inside[0], matchedTokens(piece)[0]];
  if (!claimed?.figure || !stated?.figure || kindOf(claimed.figure) === 'id') return false;
  const { wording } = piece.reading;
  const [own, theirs] = [boundOn(claimed, sentence), boundOn(stated, wording)];
  if (own && theirs) return own.side !== theirs.side;
  if (theirs) return !BOUNDS[theirs.side].named.test(sentence.text);
  return !!own?.isPassed && !BOUNDS[own.side].named.test(wordsOfKey(piece.field));
}

const BOUND_REACH = 16;

function boundOn(figure: Token, { text, tokens }: Wording): { side: 'lower' | 'upper'; isPassed: boolean } | undefined {
  const lead = text.slice(Math.max(0, figure.start - BOUND_REACH), figure.start).replace(/[*_]|[$€£¥]$/g, '');
  const around = `${lead}#${text.slice(figure.end, figure.end + BOUND_REACH)}`;
  const side = (['lower', 'upper'] as const).find(
    (one) => BOUNDS[one].passed.test(around) || BOUNDS[one].reached.test(around),
  );
  if (!side) return undefined;
  const isPassed = BOUNDS[side].passed.test(around);
  // "Not more than" is "at most". The 不 of 不到 is a part of the word.
  const isTurned =
    isPassed &&
    !/不[到足满]#/.test(around) &&
    clausesAround([figure], tokens).some(({ isNegated, start }) => isNegated && start < figure.start);
  return isTurned ? { side: side === 'lower' ? 'upper' : 'lower', isPassed: false } : { side, isPassed };
}

/** The tags leave out a part that changes the value, as in "«10» days", "-«40»" or "un«paid»". */
function isCutShort({ statement }: Match, { tokens, inside }: Usage): boolean {
  if (inside.length !== tokens.length) return false;
  return inside.some((whole, i) => {
    const { figure, text } = tokens[i]!;
    if (!figure) return whole.text !== text && /^[a-z]+$/.test(text) && whole.text.endsWith(text);
    if (!whole.figure || kindOf(whole.figure) !== 'number') return false;
    if (whole.text !== text) return true;
    if (whole.figure.unit === figure.unit) return false;
    if (figure.unit) return true;
    const withUnit = matchesIn(statement, [whole]);
    return withUnit.length > 0 && withUnit.every(({ conflicts }) => conflicts.length > 0);
  });
}

/** Beside the span stands a word such as "yearly", "rose" or "Tuesday", and the source has its rival there. */
function isContrasted(piece: Piece, usage: Usage, statement: Statement): boolean {
  const { sentence, clause, inside } = usage;
  // "Not open" may well mean "closed".
  if (clause.some(({ isNegated }) => isNegated)) return false;
  return CONTRASTS.some((contrast) => {
    const claimed = sentence.text.search(contrast) < 0 ? [] : sidesBeside(inside, sentence, contrast);
    if (claimed.length === 0 || isSaidOfLaterFigure(claimed, contrast, usage, statement)) return false;
    const stated = [
      ...sidesOfKey(piece.field, contrast),
      ...sidesBeside(matchedTokens(piece), piece.reading.wording, contrast),
    ];
    return stated.length > 0 && !claimed.some((side) => stated.includes(side));
  });
}

/** In "The «06:40» train arrives at 13:05", "arrives" is said of 13:05, provided that the record has it as the arrival. */
function isSaidOfLaterFigure(sides: string[], contrast: RegExp, usage: Usage, { fields }: Statement): boolean {
  const next = usage.after.find((token) => token.figure && usage.clause.includes(token));
  if (!next || textsAround(usage)[0].search(contrast) >= 0) return false;
  return fields.some(
    (field) =>
      valueTokens(field).some(({ text }) => text === next.text) &&
      sides.every((side) => sidesOfKey(field, contrast).includes(side)),
  );
}

function sidesOfKey(field: Field, contrast: RegExp): string[] {
  return Array.from(wordsOfKey(field).matchAll(contrast), sideOf);
}

/** An opening as short as "In 2023," holds for the rest of its sentence. */
const LONGEST_OPENING = 3;

/** The sides of a contrast that stand closest before and after a span, in its own clause. */
function sidesBeside(span: Token[], { text, tokens }: Wording, contrast: RegExp): string[] {
  const [first, last] = [span[0], span.at(-1)];
  if (!first || !last) return [];
  // The end of "open 08:00 to 18:00" is a closing time.
  const isTime = (token?: Token): boolean => !!token?.figure && kindOf(token.figure) === 'time';
  const place = tokens.indexOf(first);
  const isEndOfRange = isTime(first) && isTime(tokens[place - 1]) && first.link === 'none';
  const [closing] = isEndOfRange ? 'closes'.matchAll(contrast) : [];
  if (closing) return [sideOf(closing)];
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

function isRebutted({ reading }: Piece, { sentence }: Usage): boolean {
  return REBUTTALS.test(sentence.text) && !REBUTTALS.test(reading.wording.text);
}

/** "Refunds take «30 days»", where they do not take 30 days. */
function turnsNegation(piece: Piece, { clause }: Usage): boolean {
  const stated = clauseOf(piece);
  return clause.filter(isTelling).some(({ text, isNegated }) => {
    const same = stated.filter((token) => singularOf(token.text) === singularOf(text));
    return same.length > 0 && same.every((token) => token.isNegated !== isNegated);
  });
}

/** "The webcam is «899»", where the webcam costs 249 and the lamp 899. */
function takesOtherClause(piece: Piece, { tokens: claimed, sentence }: Usage): boolean {
  const figure = claimed.length === 1 ? claimed[0]!.figure : undefined;
  if (!figure) return false;
  const isNamed = (token: Token): boolean => hasNoun(sentence.tokens, token);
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
