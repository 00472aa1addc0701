import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { figureIndexOf, foldedSource } from './lookup';
import type { Source } from './sources';
import { statementAt, statementsOf, type Statement } from './statements';
import type { Token } from './tokens';
import { COMMON_WORDS } from './vocabulary';
import { findWord } from './words';

/** A token that stands in more places than this says little about where to look. */
const MOST_PLACES = 50;
/** Of a long claim, this many tokens are enough to find its statement. */
const MOST_TOKENS = 8;
const MOST_CANDIDATES = 12;

/**
 * The few statements of a source that are worth comparing with some tokens, likeliest first. Reading every statement for
 * every claim would be quadratic. With more than `mostAbsent` words that the source lacks, there are none.
 */
export function candidatesFor(source: Source, tokens: readonly Token[], mostAbsent = Infinity): Statement[] {
  const telling = tokens.filter(({ text }) => !COMMON_WORDS.has(text));
  const step = Math.ceil(telling.length / MOST_TOKENS);
  const found: Range[][] = [];
  let absent = 0;
  for (const token of telling.length > 0 ? telling.filter(({ figure }, i) => figure ?? i % step === 0) : tokens) {
    const places = placesOf(source, token);
    if (places.length > 0) found.push(places);
    else if (!token.figure && ++absent > mostAbsent) return [];
  }
  const statements = statementsOf(source);
  const rare = found.filter((places) => places.length < MOST_PLACES);
  const { unfold } = foldedSource(source);
  const scores = new Map<Statement, number>();
  for (const places of rare.length > 0 ? rare : found) {
    // A place in the title is in no statement, and counts for them all.
    const holders = new Set(places.map((place) => statementAt(source, unfold(place).start) ?? statements[0]));
    for (const holder of holders) if (holder) scores.set(holder, (scores.get(holder) ?? 0) + 1 + 1 / holders.size);
  }
  // "Paid" must be compared with "Unpaid" too.
  if (scores.size === 0) return statements.length <= MOST_CANDIDATES ? statements : [];
  return [...scores.keys()].sort((a, b) => scores.get(b)! - scores.get(a)!).slice(0, MOST_CANDIDATES);
}

const placesByToken = memoize<Source, Map<string, Range[]>>(() => new Map());

/** Citations of one source share many words, so each is looked up once. */
function placesOf(source: Source, { text, figure }: Token): Range[] {
  const known = placesByToken(source);
  let places = known.get(text);
  if (!places) {
    const folded = foldedSource(source);
    const { figures, certain } = figureIndexOf(folded);
    places = figure
      ? (certain.get(text) ?? []).slice(0, MOST_PLACES).map((place) => figures[place]!)
      : findWord(folded, text, MOST_PLACES);
    known.set(text, places);
  }
  return places;
}
