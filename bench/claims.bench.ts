// What the words alone make of labelled claims. bench/claim-judge.bench.ts adds the judge.
import { checkClaim, evidenceFor } from '../src/citations/claims';
import { placeInChat } from '../src/citations/place';
import { claimIn, rows, SETS, syntheticRows, type Labelled, type Row } from './claims/rows';
import { report } from './measure';

const percent = <Of>(some: Of[], holds: (row: Of) => boolean): number =>
  (100 * some.filter(holds).length) / some.length;
const supportOf = (row: Labelled): string => checkClaim(claimIn(row)).support;

for (const set of [...SETS, 'short-spans']) {
  const [right, wrong] = [true, false].map((label) =>
    [...rows, ...syntheticRows].filter((row) => row.set === set && row.supported === label),
  );
  const isPassed = (row: Labelled): boolean => supportOf(row) === 'supported';
  const isDoubted = (row: Labelled): boolean => ['unsupported', 'unmatched'].includes(supportOf(row));
  report(`${set}: false claims that are \`supported\``, percent(wrong!, isPassed), '%', { atMost: 3 });
  report(`${set}: true claims that are \`supported\``, percent(right!, isPassed), '%');
  report(`${set}: false claims that are \`unsupported\` or \`unmatched\``, percent(wrong!, isDoubted), '%');
  report(`${set}: true claims that are \`unsupported\` or \`unmatched\``, percent(right!, isDoubted), '%');
}

function firstEvidenceOverlaps(row: Row, ranges: [number, number][]): boolean {
  const claim = claimIn(row);
  const [first] = evidenceFor(claim, 1).map((evidence) => placeInChat(claim.chat, evidence));
  return !!first && ranges.some(([start, end]) => first.start < end && first.end > start);
}

const marked = rows.filter(({ evidence }) => evidence);
const inAnySet = percent(marked, (row) => firstEvidenceOverlaps(row, row.evidence_sets!.flat()));
report('wice: the first evidence overlaps a sentence that people marked', inAnySet, '%', { atLeast: 90 });
const inShortest = percent(marked, (row) => firstEvidenceOverlaps(row, [row.evidence!]));
report('wice: it overlaps the shortest set of such sentences', inShortest, '%');
