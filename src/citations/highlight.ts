import type { Range } from '../json/parse';
import { claimOf, isFiller } from './claim';
import { evidenceOf, findFigure } from './evidence';
import { sourceText } from './source-text';
import type { Source } from './sources';
import { findWord, splitRun } from './words';

const MAX_HITS = 200;
// Matches this close together read as one passage.
const MAX_GAP = 16;

/** The passage of `sourceText(source).text` that best matches a cited span, as ranges in order. Empty if none does. */
export function matchingPassage(span: string, source: Pick<Source, 'value'>): Range[] {
  const claim = claimOf(span);
  const evidence = evidenceOf(source);
  const { text } = sourceText(source);
  const figures = distinct(claim.figures, ({ key }) => key).map((figure) => findFigure(evidence, figure, MAX_HITS));
  const words = distinct(claim.words, ({ text }) => text)
    .flatMap((word) => (findWord(evidence, word).length > 0 ? word : [...splitRun(claim.text, word)]))
    .filter((word) => !isFiller(claim, word))
    .map((word) => ({ word, hits: findWord(evidence, word, MAX_HITS) }));
  // A paraphrase shares "in" and "to" with any text.
  const isTelling =
    figures.some((hits) => hits.length > 0) ||
    words.every(({ hits }) => hits.length > 0) ||
    words.some(({ word, hits }) => hits.length > 0 && word.text.length >= (word.isRun ? 2 : 5));
  if (!isTelling) return [];
  const terms = [...figures, ...words.map(({ hits }) => hits)]
    .map((hits) => hits.map(evidence.unfold).filter(({ end }) => end <= text.length))
    .filter((hits) => hits.length > 0);
  return joinNeighbours(text, closestTogether(terms));
}

function distinct<Term>(terms: Term[], keyOf: (term: Term) => string): Term[] {
  return [...new Map(terms.map((term) => [keyOf(term), term])).values()];
}

/** The hits in the shortest stretch that holds every term. */
function closestTogether(terms: Range[][]): Range[] {
  const hits = terms.flatMap((ranges, term) => ranges.map((range) => ({ ...range, term })));
  hits.sort((a, b) => a.start - b.start);
  const counts = terms.map(() => 0);
  let best = { first: 0, last: -1, length: Infinity };
  let first = 0;
  let covered = 0;
  hits.forEach(({ term, end }, last) => {
    if (counts[term]!++ === 0) covered++;
    while (counts[hits[first]!.term]! > 1) counts[hits[first++]!.term]!--;
    const length = end - hits[first]!.start;
    if (covered === terms.length && length < best.length) best = { first, last, length };
  });
  return hits.slice(best.first, best.last + 1);
}

function joinNeighbours(text: string, hits: Range[]): Range[] {
  const joined: Range[] = [];
  for (const { start, end } of hits) {
    const last = joined.at(-1);
    if (last && start - last.end <= MAX_GAP && !text.slice(last.end, start).includes('\n'))
      last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}
