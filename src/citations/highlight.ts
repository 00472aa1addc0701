import type { Range } from '../json/parse';
import { findFigure, foldedSource } from './lookup';
import { sourceText } from './source-text';
import type { Source } from './sources';
import { COMMON_WORDS } from './vocabulary';
import { Wording } from './wording';
import { findWord, isUnspaced, wordsIn } from './words';

const MAX_HITS = 200;
// Matches this close together read as one passage.
const MAX_GAP = 16;

/** The passage of `sourceText(source).text` that best matches a cited span, as ranges in order. Empty if none does. */
export function matchingPassage(span: string, source: Pick<Source, 'value'>): Range[] {
  const claim = new Wording(span);
  const folded = foldedSource(source);
  const { text } = sourceText(source);
  const figures = distinct(claim.figures, ({ key }) => key).map((figure) => findFigure(folded, figure, MAX_HITS));
  const betweenFigures = [...claim.figures, undefined].map((figure, i) =>
    claim.text.slice(claim.figures[i - 1]?.end ?? 0, figure?.start),
  );
  const words = [...new Set(betweenFigures.flatMap(wordsIn))]
    .filter((word) => !COMMON_WORDS.has(word))
    .map((word) => ({ word, hits: findWord(folded, word, MAX_HITS) }));
  // A paraphrase shares a short word or two with any text.
  const isTelling =
    figures.some((hits) => hits.length > 0) ||
    words.every(({ hits }) => hits.length > 0) ||
    words.some(({ word, hits }) => hits.length > 0 && word.length >= (isUnspaced(word) ? 2 : 5));
  if (!isTelling) return [];
  const terms = [...figures, ...words.map(({ hits }) => hits)]
    .map((hits) => hits.map(folded.unfold).filter(({ end }) => end <= text.length))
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
