import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { findEvidence, termsIn } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printArguments, printStatement, statementsOf, type Statement } from '../citations/statements';

const MOST_RANGES = 40;

/** About how many tokens a text takes: one for four ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/**
 * A text for each of a claim's sources: all of it if they fit in `least` tokens, or else the statements closest to the claim.
 * Past `least`, and up to `most`, a statement is added only if it holds a word of the claim that is still missing.
 */
export function passagesFor(claim: Claim, least: number, most = least): string[] {
  const sources = basisOf(claim);
  const whole = sources.map((source) => wholeText(source));
  if (roughTokens(whole.join('')) <= least) return whole;

  const closest = evidenceFor(claim, MOST_RANGES, sources).flatMap(({ statements }) => statements);
  // A claim in another language shares no word with its source, whose start is then the best guess.
  const ranked = closest.length > 0 ? closest : sources.flatMap((source) => statementsOf(source).slice(0, MOST_RANGES));
  const chosen = new Map<Statement, string>();
  const missing = new Set(termsIn(sentenceOf(claim)));
  let used = 0;
  for (const statement of ranked) {
    const text = statement.kind === 'sentence' ? printStatement(statement) : `(${printStatement(statement)})`;
    const isNeeded = chosen.size === 0 || termsIn(text).some((term) => missing.has(term));
    if (!isNeeded && used + roughTokens(text) > least) continue;
    const room = most - used;
    const fitting = roughTokens(text) <= room ? text : chosen.size < 2 ? closestClauses(claim, text, room) : '';
    if (fitting) chosen.set(statement, fitting);
    used += roughTokens(fitting);
    for (const term of termsIn(fitting)) missing.delete(term);
  }
  return sources.flatMap((source) => {
    const texts = statementsOf(source).flatMap((statement) => chosen.get(statement) ?? []);
    return texts.length > 0 ? withTitle(source, texts.join(' ')) : [];
  });
}

/** A result such as {"temperature": 4} does not say which city it is for, so the call's arguments come first. */
function wholeText(source: Source): string {
  const asked = printArguments(source);
  return withTitle(source, (asked && `The result for ${asked}\n`) + sourceText(source).text);
}

function withTitle(source: Source, text: string): string {
  const { title } = sourceText(source);
  return title ? `${title}\n${text}` : text;
}

const CLAUSE = /[^,;，；]{1,200}[,;，；]?/gu;

/** What fits of a statement that is too long to give whole. */
function closestClauses({ text: claim }: Claim, text: string, tokens: number): string {
  const clauses = (text.match(CLAUSE) ?? []).map((value) => ({ value }));
  const chosen = new Set<(typeof clauses)[number]>();
  let room = tokens;
  for (const { source } of findEvidence({ text: claim }, clauses, MOST_RANGES)) {
    if (chosen.has(source) || roughTokens(source.value) > room) continue;
    chosen.add(source);
    room -= roughTokens(source.value);
  }
  return clauses
    .map((clause) => (chosen.has(clause) ? clause.value : '…'))
    .join('')
    .replace(/…+/g, '…')
    .replace(/^…$/, '');
}
