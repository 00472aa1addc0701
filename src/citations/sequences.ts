import type { Figure } from './figure';
import { unitLengthAt } from './units';

const MARK = /^(?: ?[-/~×] ?|:| : |\) ?-?)$/;
const WORD = /^(?: to | ?[至到比] ?)$/;
const MAX_GAP = 16;
/** A longer run is looked for in pieces, which keeps the search linear. */
const MAX_LENGTH = 16;

export const SCORE = /^(\d+)( ?[-:] ?)(\d+)$/;
const YEARS = /^(?:19|20)\d\d ?- ?(?:19|20)\d\d$/;

/** Seven digits or more in groups, as in a telephone number, where another order is another number. */
export function isDigitCode(written: string): boolean {
  return /^(?:\d[ ()-]*){7,}$/.test(written) && !YEARS.test(written);
}

/**
 * How two neighbouring figures are tied, if their order is part of what they say: by a mark, as in `555-1234` and the
 * score `3:1`, or loosely, as in `555 1234` and "10 to 20".
 */
export function tieBetween(
  text: string,
  first: Figure | undefined,
  second: Figure | undefined,
): 'mark' | 'loose' | undefined {
  if (!first || !second || second.start - first.end > MAX_GAP) return undefined;
  if (kindOf(first) === 'name' || kindOf(first) !== kindOf(second)) return undefined;
  const between = text.slice(first.end, second.start);
  const gap =
    first.unit && !MARK.test(between) ? text.slice(first.end + unitLengthAt(text, first.end), second.start) : between;
  if (MARK.test(gap)) return 'mark';
  const areDigitGroups =
    /^ \(?$/.test(between) && [first, second].every(({ start, end }) => /^[\d-]+$/.test(text.slice(start, end)));
  return areDigitGroups || WORD.test(gap) ? 'loose' : undefined;
}

/** In "T1001 - 125.50" the dash only sets a value beside its label. */
function kindOf({ key }: Figure): string {
  return /^id:.*\p{L}/u.test(key) ? 'name' : (/^(?:date|time)/.exec(key)?.[0] ?? 'number');
}

/** Each run of two or more figures that are tied together. */
export function sequencesIn(text: string, figures: readonly Figure[]): Figure[][] {
  const sequences: Figure[][] = [];
  figures.forEach((figure, i) => {
    const previous = figures[i - 1];
    if (!tieBetween(text, previous, figure)) return;
    const last = sequences.at(-1) ?? [];
    if (last.at(-1) === previous && last.length < MAX_LENGTH) last.push(figure);
    else sequences.push([previous!, figure]);
  });
  return sequences;
}
