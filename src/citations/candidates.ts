// Reading every statement for every claim would be quadratic, so these pick the few that are worth comparing.
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { fold } from './fold';
import { figureIndexOf, foldedSource } from './lookup';
import type { Source } from './sources';
import { statementAt, statementsOf, type Field, type Statement } from './statements';
import type { Token } from './tokens';
import { COMMON_WORDS } from './vocabulary';
import { findWord } from './words';

/** A token that stands in more places than this says little about where to look. */
const MOST_PLACES = 32;
/** Only this many words of a long claim, spread evenly over it, are looked up. */
const MOST_WORDS = 4;
/** Of the tokens that were looked up, only this many of the rarest choose the candidates. */
const MOST_FOLLOWED = 3;
const MOST_CANDIDATES = 16;
/** The statement that has a long claim's words also has its rarest ones, and so ranks high. */
const MOST_FOR_LONG_CLAIM = 4;

/** The statements that have all of a claim's words. One may be absent, since it may be the opposite of one that is there. */
export function statementsWithWords(source: Source, tokens: readonly Token[], sentence = tokens): Statement[] {
  const words = tokens.filter(({ figure, text }) => !figure && !COMMON_WORDS.has(text));
  const folded = foldedSource(source);
  const hasWords = (statement: Statement): boolean => {
    const [own, around] = [foldedTextOf(statement, folded), foldedFields(statement.context)];
    let absent = 0;
    return words.every(({ text }) => own.includes(text) || around.includes(text) || ++absent <= 1);
  };
  const all = statementsOf(source);
  if (all.length <= MOST_CANDIDATES) return all.filter(hasWords);
  // Among many rows that are "Paid", the sentence says which one is meant.
  const lists = sentence.length > tokens.length ? [sentence, tokens] : [tokens];
  const most = words.length > MOST_WORDS ? MOST_FOR_LONG_CLAIM : MOST_CANDIDATES;
  return [...new Set(lists.flatMap((some) => statementsNear(source, some).slice(0, most)))].filter(hasWords);
}

/** A plain sentence is cut from the folded source, which spares folding it again. Keys may stand elsewhere in the text. */
function foldedTextOf(statement: Statement, { text, refold }: ReturnType<typeof foldedSource>): string {
  if (statement.kind !== 'sentence' || statement.fields[0]!.key) return foldedFields(statement.fields);
  const { start, end } = refold(statement);
  return text.slice(start, end);
}

const foldedFields = memoize((fields: Field[]) => fold(fields.map(({ key, text }) => `${key} ${text}`).join(' ')).text);

/** The statements that hold the rarest of some tokens, likeliest first. */
export function statementsNear(source: Source, tokens: readonly Token[]): Statement[] {
  const telling = tokens.filter(({ text }) => !COMMON_WORDS.has(text));
  const step = Math.ceil(telling.length / MOST_WORDS);
  const rarest = (telling.length > 0 ? telling.filter(({ figure }, i) => figure ?? i % step === 0) : tokens)
    .map((token) => placesOf(source, token))
    .filter((places) => places.length > 0)
    .sort((a, b) => a.length - b.length)
    .filter((places, i) => i === 0 || (i < MOST_FOLLOWED && places.length < MOST_PLACES));
  const scores = new Map<Statement, number>();
  for (const places of rarest) {
    for (const holder of statementsAt(source, places))
      scores.set(holder, (scores.get(holder) ?? 0) + 1 + 1 / places.length);
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CANDIDATES)
    .map(([statement]) => statement);
}

const placesByToken = memoize<Source, Map<string, Range[]>>(() => new Map());

/** A token's first places in the folded source. Citations of one source share many words, so each is looked up once. */
function placesOf(source: Source, { text, figure }: Token): Range[] {
  const known = placesByToken(source);
  let places = known.get(text);
  if (places) return places;
  const folded = foldedSource(source);
  const { figures, certain } = figureIndexOf(folded);
  places = figure
    ? (certain.get(text) ?? []).slice(0, MOST_PLACES).map((place) => figures[place]!)
    : findWord(folded, text, MOST_PLACES);
  known.set(text, places);
  return places;
}

/** A place in the title is in no statement, so the first one stands for it. */
function statementsAt(source: Source, places: readonly Range[]): Statement[] {
  const { unfold } = foldedSource(source);
  const [first] = statementsOf(source);
  return first ? places.map((place) => statementAt(source, unfold(place).start) ?? first) : [];
}
