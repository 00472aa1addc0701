import type { Chat } from '../chat/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { claimOf, FILLERS, isFiller, type Claim } from './claim';
import {
  evidenceOf,
  figureIndexOf,
  findFigure,
  holdsSequence,
  holdsWord,
  loneValuesOf,
  mayHold,
  spells,
} from './evidence';
import type { Figure } from './figure';
import { occursIn } from './occurrences';
import type { Citation } from './resolve';
import { isDigitCode, SCORE } from './sequences';
import { isBefore, sourceGroups, type Source } from './sources';
import { splitRun, type Word } from './words';

/** It compares words and figures, not meaning. docs/citations.md says what each value promises. */
export type Support = 'supported' | 'unmatched' | 'unknown' | 'dangling';

export interface Verdict {
  support: Support;
  /** The figures, dates and ids that make it `unmatched`. Each range is in the citation's `text`. */
  missing: (Range & { text: string })[];
}

export const checkCitation = memoize((citation: Citation): Verdict => checkText(citation.text, citedSources(citation)));

export function supportOf(citation: Citation): Support {
  return checkCitation(citation).support;
}

/** The items that a citation leads to, each once. A result that came later cannot have been its source. */
export function citedSources({ targets }: Citation): Source[] {
  return [...new Set(targets.flatMap(({ state, source }) => (state === 'later' ? [] : (source ?? []))))];
}

export function checkText(span: string, sources: readonly Source[]): Verdict {
  if (sources.length === 0) return { support: 'dangling', missing: [] };
  const claim = claimOf(span);
  const unfound = unfoundIn(claim, sources);
  const missing = unfound
    .filter((figures) => isMissing(claim, figures, sources))
    .map((figures) => claim.unfold(extentOf(figures)))
    .map((range) => ({ ...range, text: span.slice(range.start, range.end) }));
  if (missing.length > 0) return { support: 'unmatched', missing };
  const saysSomething = claim.figures.length + claim.words.length > 0;
  const isFound = saysSomething && unfound.length === 0 && claim.words.every((word) => hasWord(claim, word, sources));
  return { support: isFound ? 'supported' : 'unknown', missing };
}

const MAX_CANDIDATES = 20;

/**
 * For an `unmatched` citation: for each earlier item that holds what is missing, what the citation should cite
 * instead. That is the item alone, or with those cited now if they hold the span's other figures. The best come first.
 */
export function betterSources(chat: Chat, citation: Citation, count: number): Source[][] {
  const claim = claimOf(citation.text);
  const cited = citedSources(citation);
  const missing = unfoundIn(claim, cited).filter((figures) => isMissing(claim, figures, cited));
  const holders = missing
    .map(([first]) => sourcesByFigure(chat).get(first!.key) ?? [])
    .sort((a, b) => a.length - b.length)[0];
  return (holders ?? [])
    .filter((source) => isBefore(source, citation.message) && missing.every((figures) => holds(source, figures)))
    .slice(-MAX_CANDIDATES)
    .map((source) => (checkText(citation.text, [source]).support === 'unmatched' ? [...cited, source] : [source]))
    .map((sources) => ({ sources, words: claim.words.filter((word) => hasWord(claim, word, sources)).length }))
    .sort((a, b) => a.sources.length - b.sources.length || b.words - a.words)
    .slice(0, count)
    .map(({ sources }) => sources);
}

const sourcesByFigure = memoize((chat: Chat) => {
  const index = new Map<string, Source[]>();
  for (const source of sourceGroups(chat).flat()) {
    for (const key of figureIndexOf(evidenceOf(source)).certain.keys()) {
      addToGroup(index, key, source);
    }
  }
  return index;
});

/** Each figure that no source holds, as a list of one; then each sequence whose figures are there, but not its order. */
function unfoundIn({ figures, sequences }: Claim, sources: readonly Source[]): Figure[][] {
  const isUnfound = (some: Figure[]): boolean => !sources.some((source) => holds(source, some));
  const absent = new Set(figures.filter((figure) => isUnfound([figure])));
  const disordered = sequences.filter((sequence) => !sequence.some((one) => absent.has(one)) && isUnfound(sequence));
  return [...Array.from(absent, (figure) => [figure]), ...disordered];
}

function holds(source: Source, figures: Figure[]): boolean {
  const evidence = evidenceOf(source);
  return figures.length > 1 ? holdsSequence(evidence, figures) : findFigure(evidence, figures[0]!).length > 0;
}

/** Whether what is unfound is surely not there, so that it earns a warning. */
function isMissing({ text }: Claim, figures: Figure[], sources: readonly Source[]): boolean {
  if (figures.some(({ isVague }) => isVague)) return false;
  const { start, end } = extentOf(figures);
  const written = text.slice(start, end);
  const texts = sources.map(evidenceOf);
  if (figures.length === 1) return !texts.some((evidence) => mayHold(evidence, figures[0]!, written));
  const isSpelt = (spelling: string): boolean => texts.some((evidence) => spells(evidence, spelling));
  // A span may well put a record's values together in an order of its own, or sum up several ranges as one.
  const isAssembled = figures.some(
    ({ key, unit }) => unit ?? texts.some((evidence) => loneValuesOf(evidence).has(key)),
  );
  if (isAssembled || isSpelt(written)) return false;
  const score = SCORE.exec(written);
  return isDigitCode(written) || (score !== null && isSpelt(score.slice(1).reverse().join('')));
}

function extentOf(figures: Figure[]): Range {
  return { start: figures[0]!.start, end: figures.at(-1)!.end };
}

function hasWord(claim: Claim, word: Word, sources: readonly Source[]): boolean {
  const isFound = (one: Word): boolean => sources.some((source) => holdsWord(evidenceOf(source), one));
  if (isFound(word)) return true;
  // Cutting a run into words is slow, and one character that is nowhere settles it.
  const isAbsent = (char: string): boolean =>
    !FILLERS.has(char) && !sources.some((one) => occursIn(evidenceOf(one), char));
  if (!word.isRun || [...word.text].some(isAbsent)) return false;
  for (const one of splitRun(claim.text, word)) if (!isFiller(claim, one) && !isFound(one)) return false;
  return true;
}
