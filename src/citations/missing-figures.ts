import type { Chat } from '../chat/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import type { Figure } from './figure';
import { figureIndexOf, findFigure, foldedSource, holdsSequence, loneValuesOf, mayHold, spells } from './lookup';
import { isDigitCode, SCORE, sequencesIn } from './sequences';
import { sourceGroups, type Source } from './sources';
import { dimensionOf, isSameUnit } from './units';
import type { Wording } from './wording';

type Readable = Pick<Source, 'value'>;

/** A figure, date or id as a claim writes it. The range is in the claim's text. */
export interface MissingFigure extends Range {
  text: string;
}

/** `unfound` is what the sources do not hold for certain, and `missing` the part of it that they surely lack. */
export function missingFrom(
  claim: Wording,
  sources: readonly Readable[],
): { unfound: Figure[][]; missing: MissingFigure[] } {
  const unfound = unfoundIn(claim, sources);
  const missing = unfound
    .filter((figures) => isMissing(claim, figures, sources))
    .map((figures) => claim.unfold(extentOf(figures)))
    .map((range) => ({ ...range, text: claim.written.slice(range.start, range.end) }));
  return { unfound, missing };
}

/** Each figure that no source holds, as a list of one; then each sequence whose figures are there, but not its order. */
export function unfoundIn({ text, figures }: Wording, sources: readonly Readable[]): Figure[][] {
  const isUnfound = (some: Figure[]): boolean => !sources.some((source) => holds(source, some));
  const absent = new Set(figures.filter((figure) => isUnfound([figure])));
  const disordered = sequencesIn(text, figures).filter(
    (sequence) => !sequence.some((one) => absent.has(one)) && isUnfound(sequence),
  );
  return [...Array.from(absent, (figure) => [figure]), ...disordered];
}

export function holds(source: Readable, figures: Figure[]): boolean {
  const folded = foldedSource(source);
  return figures.length > 1 ? holdsSequence(folded, figures) : findFigure(folded, figures[0]!).length > 0;
}

/** Whether what is unfound is surely not there, so that it earns a warning. */
export function isMissing({ text }: Wording, figures: Figure[], sources: readonly Readable[]): boolean {
  if (figures.some(({ isVague }) => isVague)) return false;
  const { start, end } = extentOf(figures);
  const written = text.slice(start, end);
  const texts = sources.map(foldedSource);
  if (figures.length === 1) return !texts.some((folded) => mayHold(folded, figures[0]!, written));
  const isSpelt = (spelling: string): boolean => texts.some((folded) => spells(folded, spelling));
  // A span may well put a record's values together in an order of its own, or sum up several ranges as one.
  const isAssembled = figures.some(({ key, unit }) => unit ?? texts.some((folded) => loneValuesOf(folded).has(key)));
  if (isAssembled || isSpelt(written)) return false;
  const score = SCORE.exec(written);
  return isDigitCode(written) || (score !== null && isSpelt(score.slice(1).reverse().join('')));
}

function extentOf(figures: Figure[]): Range {
  return { start: figures[0]!.start, end: figures.at(-1)!.end };
}

/** Whether the sources give this number in another unit, such as weeks for days, and none that it could be converted from. */
export function hasOtherUnit({ key, unit, isVague }: Figure, sources: readonly Readable[]): boolean {
  if (!unit || isVague) return false;
  const comparable = sources
    .flatMap((source) => figureIndexOf(foldedSource(source)).figures)
    .filter((stated) => stated.unit && dimensionOf(stated.unit) === dimensionOf(unit));
  return comparable.length > 0 && comparable.every((stated) => stated.key === key && !isSameUnit(stated.unit!, unit));
}

/** For each value, the sources of the chat that state it. */
export const sourcesByFigure = memoize((chat: Chat) => {
  const index = new Map<string, Source[]>();
  for (const source of sourceGroups(chat).flat()) {
    for (const key of figureIndexOf(foldedSource(source)).certain.keys()) addToGroup(index, key, source);
  }
  return index;
});
