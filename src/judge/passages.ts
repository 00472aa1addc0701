import { basisOf, evidenceFor, type Claim } from '../citations/claims';
import { findEvidence } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printStatement, statementsOf, type Statement } from '../citations/statements';

const MOST_RANGES = 40;

/** About how many tokens a text takes: one for four ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/** A text for each of a claim's sources: all of it if they fit in `tokens`, or else the statements closest to the claim. */
export function passagesFor(claim: Claim, tokens: number): string[] {
  const sources = basisOf(claim);
  const whole = sources.map((source) => withTitle(source, sourceText(source).text));
  if (roughTokens(whole.join('')) <= tokens) return whole;

  const closest = evidenceFor(claim, MOST_RANGES, sources).flatMap(({ statements }) => statements);
  // A claim in another language shares no word with its source, whose start is then the best guess.
  const ranked = closest.length > 0 ? closest : sources.flatMap((source) => statementsOf(source).slice(0, MOST_RANGES));
  const chosen = new Map<Statement, string>();
  let room = tokens;
  for (const statement of ranked) {
    const text = statement.kind === 'sentence' ? printStatement(statement) : `(${printStatement(statement)})`;
    const fitting = roughTokens(text) <= room ? text : chosen.size < 2 ? closestClauses(claim, text, room) : '';
    if (fitting) chosen.set(statement, fitting);
    room -= roughTokens(fitting);
  }
  return sources.flatMap((source) => {
    const texts = statementsOf(source).flatMap((statement) => chosen.get(statement) ?? []);
    return texts.length > 0 ? withTitle(source, texts.join(' ')) : [];
  });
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
