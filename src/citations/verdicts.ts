import { hash } from 'node:crypto';
import { memoize } from '../common/memo';
import { basisOf, checkClaim, sentenceOf, type Claim } from './claims';
import { sourceText } from './source-text';
import type { Source } from './sources';
import { printArguments } from './statements';
import type { Support, WordsVerdict } from './support';

/** The last word on a claim. */
export interface ClaimVerdict {
  support: Support;
  by: 'words' | 'judge';
  /** The judge's, if it gave one. */
  reason?: string;
  model?: string;
  /** The figures, dates and ids that are in no source. Each range is in the claim's text. */
  missing: WordsVerdict['missing'];
}

/** What a judge said of a claim, as a recording stores it. */
export interface KeptVerdict {
  statement: string;
  pass?: boolean;
  reason?: string;
  model?: string;
  /** The endpoint and model that were asked, by the name that `judgeSettings` gives them. */
  judge?: string;
}

/** By `keyOfClaim`. A recording's `claimVerdicts` gives one. */
export type KeptVerdicts = ReadonlyMap<string, KeptVerdict>;

export const CLAIM_KEY_PREFIX = 'claim-';

/**
 * Changes with the claim, its sentence or its sources, so that a verdict lapses when one of them does. The missing figures
 * count too, since those of an uncited sentence depend on what the user wrote.
 */
export const keyOfClaim = memoize((claim: Claim): string => {
  const sources = basisOf(claim).map(hashOfText).sort();
  const missing = checkClaim(claim).missing.map(({ text }) => text);
  const parts = [claim.text, sentenceOf(claim), sources, ...missing];
  return CLAIM_KEY_PREFIX + hash('sha256', JSON.stringify(parts)).slice(0, 16);
});

/** Without the origin, whose line numbers change when a line is added above the passage. */
const hashOfText = memoize((source: Source): string => {
  const { title = '', text } = sourceText(source);
  return hash('sha256', `${title}${printArguments(source)}\n${text}`);
});

/** Whether a judge's verdict may replace this one of the words. */
export function isOpen(support: Support): boolean {
  return support === 'unknown' || support === 'unmatched';
}

/** Never asks a judge. Where the words are sure, they count, whatever was kept. */
export function verdictOn(claim: Claim, kept?: KeptVerdicts): ClaimVerdict {
  const { support, missing } = checkClaim(claim);
  const { pass, reason, model } = (isOpen(support) && kept?.size ? kept.get(keyOfClaim(claim)) : undefined) ?? {};
  if (typeof pass !== 'boolean') return { support, by: 'words', missing };
  return { support: pass ? 'supported' : 'unsupported', by: 'judge', reason, model, missing: pass ? [] : missing };
}
