import { canonicalText } from '../json/compare';
import type { Range } from '../json/parse';
import { ExactNumber } from '../json/value';

/** A number, date, time or id in a folded text. Two spellings of one value have the same key. */
export interface Figure extends Range {
  key: string;
  /** Less exact values that it states for certain, as a date does its year. */
  implies?: string[];
  /** What it might mean instead. Finding one of these settles nothing either way. */
  readings?: string[];
  /** Values that are written inside it, as 1.5 is in "1.5 million". They too settle nothing. */
  parts?: string[];
  /** The years of a decade. A source with one of them may bear out the decade, but not the other way round. */
  covers?: string[];
  unit?: string;
  /** A word such as "one", which is often no figure at all, so that its absence earns no warning. */
  isVague?: boolean;
}

/** What a reader makes of the text at an offset, if it is of the reader's kind. */
export type FigureReader = (text: string, at: number) => Figure | undefined;

/** Exact for any number of digits. */
export function numberKey(digits: string | number, exponent = 0): string {
  return canonicalText(new ExactNumber(`${digits}e${exponent}`));
}
