import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import { figuresIn } from './figures';
import { fold } from './fold';
import type { Source } from './sources';
import { statementsOf, type Field, type Statement } from './statements';
import { COMMON_WORDS } from './vocabulary';
import { stemOf, WORD } from './words';

type Readable = Pick<Source, 'value'>;

/** Where a source comes close to a claim: a sentence or two, a row, or a value. The range is in `sourceText(source).text`. */
export interface Evidence<Of extends Readable = Source> extends Range {
  source: Of;
  /** The whole sentences, row or record that the range lies in. */
  statements: Statement[];
}

export interface Query {
  text: string;
  /** The rest of the claim's sentence. It tells apart two places that hold the same value. */
  around?: string;
  /** Statements that are known to settle the claim, which come first. */
  known?: readonly Statement[];
}

const WEIGHT_AROUND = 0.4;
/** A term that an earlier range has shown counts for this much, so that later ranges cover the rest of the claim. */
const WEIGHT_ONCE_SHOWN = 0.25;
/** A neighbouring sentence joins the range if it scores this share of the best sentence. */
const WORTH_JOINING = 0.1;
const MOST_RANKED = 60;
/** A term that stands in more places brings only this many into the running. It still scores wherever it stands. */
const MOST_PER_TERM = 100;

interface Candidate<Of> {
  source: Of;
  index: number;
  terms: string[];
}

/** The places in some sources that share most with a claim, best first. Rare words count for more than common ones. */
export function findEvidence<Of extends Readable>(query: Query, all: readonly Of[], most = 3): Evidence<Of>[] {
  const sources = all.length > MOST_RANKED ? likeliestOf(all, query) : all;
  const weights = weightsOf(query, sources);
  const scoreOf = ({ source, index, terms }: Candidate<Of>): number => {
    const statement = statementsOf(source)[index]!;
    const sum = terms.reduce((total, term) => total + weights.get(term)!, 0);
    return query.known?.includes(statement) ? Infinity : sum / penaltyFor(statement);
  };
  const byScore = (a: Candidate<Of>, b: Candidate<Of>): number => scoreOf(b) - scoreOf(a) || 0;
  let remaining = sources
    .flatMap((source) => candidatesIn(source, weights, query.known))
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .sort((a, b) => b.score - a.score || 0)
    .slice(0, MOST_RANKED)
    .map(({ candidate }) => candidate);
  const markAsShown = ({ terms }: Candidate<Of>): void =>
    terms.forEach((term) => weights.set(term, weights.get(term)! * WEIGHT_ONCE_SHOWN));

  const found: Evidence<Of>[] = [];
  while (found.length < most && remaining.length > 0) {
    const best = remaining.sort(byScore)[0]!;
    const { source } = best;
    const statements = statementsOf(source);
    const range = rangeToShow(statements[best.index]!, weights);
    const score = scoreOf(best);
    markAsShown(best);
    const neighbour = remaining
      .filter((one) => one.source === source && Math.abs(one.index - best.index) === 1)
      .filter((one) => areNeighbours(statements[one.index]!, statements[best.index]!))
      .sort(byScore)
      .find((one) => addsTerm(one.terms, best.terms) && scoreOf(one) > score * WORTH_JOINING);
    const taken = neighbour ? [best, neighbour].sort((a, b) => a.index - b.index) : [best];
    const shown = taken.map(({ index }) => statements[index]!);
    if (neighbour) markAsShown(neighbour);
    found.push({ source, statements: shown, ...(neighbour ? { start: shown[0]!.start, end: shown[1]!.end } : range) });
    remaining = remaining.filter((one) => !taken.includes(one));
  }
  return found;
}

/** How much of a text's words the evidence has, from 0 to 1. Figures are left out, since they may be what is wrong. */
export function shareOfTermsIn(text: string, { statements }: Evidence<Readable>): number {
  const held = new Set(statements.flatMap(({ fields, context }) => [...fields, ...context]).flatMap(termsOfField));
  const words = termsIn(text).filter((term) => !/\d/.test(term));
  return words.filter((term) => held.has(term)).length / (words.length || 1);
}

function addsTerm(terms: string[], shown: string[]): boolean {
  return terms.some((term) => !shown.includes(term));
}

/** Sentences of one string share their context. */
function areNeighbours(a: Statement, b: Statement): boolean {
  return (
    a.kind === 'sentence' && b.kind === 'sentence' && a.context === b.context && a.fields[0]!.key === b.fields[0]!.key
  );
}

/** A very long sentence holds many words by chance, and a heading or a menu names things but states nothing. */
function penaltyFor({ kind, start, end, fields }: Statement): number {
  if (kind !== 'sentence') return 1;
  const hasFullStop = /[.!?。！？]/.test(fields[0]!.text.slice(-3));
  return (hasFullStop ? 1 : 1.25) + Math.max(0, end - start - 300) / 1500;
}

/** A record's values are separate strings in the file, so the one that shares most with the claim stands for it. */
function rangeToShow({ kind, start, end, fields }: Statement, weights: Map<string, number>): Range {
  if (kind !== 'record') return { start, end };
  const scoreOf = (field: Field): number =>
    termsOfField(field).reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  const best = fields.reduce((one, other) => (scoreOf(other) >= scoreOf(one) && scoreOf(other) > 0 ? other : one));
  return { start: best.start, end: best.end };
}

function weightsOf({ text, around = '' }: Query, sources: readonly Readable[]): Map<string, number> {
  const count = sources.reduce((sum, source) => sum + statementsOf(source).length, 0);
  const rarity = (term: string): number => {
    const holders = sources.reduce((sum, source) => sum + (termIndexOf(source).get(term)?.length ?? 0), 0);
    return Math.log(1 + count / (holders + 0.5));
  };
  const own = termsIn(text).map((term) => [term, rarity(term)] as const);
  // The span's own terms must outweigh the rest of its sentence, however long that is.
  const others = termsIn(around);
  const share = WEIGHT_AROUND * Math.min(1, (2 * own.length) / others.length || 1);
  return new Map([...others.map((term) => [term, share * rarity(term)] as const), ...own]);
}

function candidatesIn<Of extends Readable>(
  source: Of,
  weights: Map<string, number>,
  known: Query['known'] = [],
): Candidate<Of>[] {
  const lists = [...weights.keys()].map((term) => ({ term, places: termIndexOf(source).get(term) ?? [] }));
  const settling = known.map((statement) => statementsOf(source).indexOf(statement)).filter((index) => index >= 0);
  const indexes = new Set([...settling, ...lists.flatMap(({ places }) => places.slice(0, MOST_PER_TERM))]);
  return [...indexes]
    .sort((a, b) => a - b)
    .map((index) => {
      const held = lists.filter(({ places }) => places[countAtOrBelow(places, index) - 1] === index);
      return { source, index, terms: held.map(({ term }) => term) };
    });
}

/** Of many sources, those that hold the claim's rarest terms. */
function likeliestOf<Of extends Readable>(sources: readonly Of[], { text, around = '' }: Query): Of[] {
  const scores = new Map<number, number>();
  for (const term of termsIn(`${text} ${around}`)) {
    const holders = holderFinder(sources)(term);
    for (const holder of holders.slice(-MOST_PER_TERM))
      scores.set(holder, (scores.get(holder) ?? 0) + 1 / holders.length);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, MOST_RANKED / 2);
  return best.map(([place]) => sources[place]!);
}

/**
 * The answers of a chat, and its versions as it is edited, have lists of sources that start alike. So one index, kept by
 * the first source, serves them all, and takes in each source once.
 */
const sharedIndexOf = memoize<Readable, { indexed: Set<Readable>; byTerm: Map<string, Readable[]> }>(() => ({
  indexed: new Set(),
  byTerm: new Map(),
}));

/** Gives a look-up from a term to the places in the list of the sources that hold it. */
const holderFinder = memoize((sources: readonly Readable[]) => {
  const shared = sharedIndexOf(sources[0]!);
  // Edits leave old versions of sources behind, so it starts afresh when they could be half of it.
  if (shared.indexed.size > 2 * sources.length) Object.assign(shared, { indexed: new Set(), byTerm: new Map() });
  const { indexed, byTerm } = shared;
  for (const source of sources.filter((one) => !indexed.has(one))) {
    indexed.add(source);
    for (const term of termIndexOf(source).keys()) addToGroup(byTerm, term, source);
  }
  const places = new Map(sources.map((source, place) => [source, place]));
  const found = new Map<string, number[]>();
  return (term: string): number[] => {
    if (!found.has(term)) {
      const holders = (byTerm.get(term) ?? []).flatMap((source) => places.get(source) ?? []);
      found.set(
        term,
        holders.sort((a, b) => a - b),
      );
    }
    return found.get(term)!;
  };
});

/** For each term, the places in `statementsOf(source)` that hold it. */
export const termIndexOf = memoize((source: Readable) => {
  const index = new Map<string, number[]>();
  statementsOf(source).forEach(({ fields, context }, place) => {
    for (const term of new Set([...fields, ...context].flatMap(termsOfField))) addToGroup(index, term, place);
  });
  return index;
});

const termsOfField = memoize(({ key, text }: Field) => termsIn(key ? `${key}: ${text}` : text));

/** A text's distinct stems and figures. A script without spaces gives each pair of characters. */
export function termsIn(written: string): string[] {
  const { text } = fold(written);
  const terms = new Set(
    figuresIn(text).flatMap(({ key, implies = [] }) => [
      key,
      ...implies.filter((one) => !/^(?:day|clock|yearless)/.test(one)),
    ]),
  );
  for (const [word, run] of text.matchAll(new RegExp(WORD))) {
    if (run) for (let i = 0; i < Math.max(1, run.length - 1); i++) terms.add(run.slice(i, i + 2));
    else if (!COMMON_WORDS.has(word)) terms.add(stemOf(word));
  }
  return [...terms];
}
