import { printSpaced } from '../json/print';
import type { JsonLike } from '../json/value';
import type { Certainty } from '../profiles/limits';
import { withKeysHidden } from './secrets';
import type { Severity } from './types';

const MAX_QUOTE = 80;

/** A user's value in a message: escaped, and cut if it is long. */
export function quote(value: JsonLike): string {
  const text = withKeysHidden(printSpaced(value));
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE).toWellFormed()}…` : text;
}

export function quoteAll(values: readonly JsonLike[]): string {
  return values.slice(0, 10).map(quote).join(', ') + (values.length > 10 ? ', …' : '');
}

/** The sentence that follows a complaint: the guess if there is one, else the advice. */
export function guessOr(guess: string | undefined, advice: string): string {
  return guess === undefined ? advice : `Did you mean ${quote(guess)}?`;
}

export const SEVERITY_OF: Record<Certainty, Severity> = { high: 'error', medium: 'warning', low: 'hint' };

export const REFUSES: Record<Certainty, string> = { high: 'refuses', medium: 'is likely to refuse', low: 'may refuse' };
