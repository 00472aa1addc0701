import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { findEvidence, termsIn } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printArguments, printStatement, statementsOf, type Statement } from '../citations/statements';
import { Wording } from '../citations/wording';
import { denies, limitsPrevious, rowsComparedBy } from './counter-evidence';

const MOST_RANGES = 40;

/** About how many tokens a text takes: one for four ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/**
 * A text for each of a claim's sources: all of it if they fit in `least` tokens, or else the statements closest to the claim.
 * Past `least`, and up to `most`, a statement is added only if it holds a word of the claim that is still missing, or could
 * make the claim false. Do not save time by leaving `least` unfilled: that is where corrections and exceptions get in.
 */
export function passagesFor(claim: Claim, least: number, most = least): string[] {
  const sources = basisOf(claim);
  const whole = sources.map((source) => wholeText(source));
  if (roughTokens(whole.join('')) <= least) return whole;

  const rows = new Set(rowsComparedBy(claim));
  const chosen = chooseStatements(claim, rows, least, most);
  return sources.flatMap((source) => {
    const texts = statementsOf(source).flatMap((statement) => chosen.get(statement) ?? []);
    const leftOut = statementsOf(source).filter((statement) => rows.has(statement) && !chosen.has(statement));
    if (leftOut.length > 0) texts.push(`(Rows that are not shown: ${leftOut.length})`);
    return texts.length > 0 ? withTitle(source, texts.join(' ')) : [];
  });
}

/** Each statement to show, with its text. */
function chooseStatements(claim: Claim, rows: Set<Statement>, least: number, most: number): Map<Statement, string> {
  const sources = basisOf(claim);
  const chosen = new Map<Statement, string>();
  const missing = new Set(termsIn(sentenceOf(claim)));
  let used = 0;
  const add = (statement: Statement, mayDisprove: boolean): void => {
    if (chosen.has(statement)) return;
    const text = statement.kind === 'sentence' ? printStatement(statement) : `(${printStatement(statement)})`;
    const isNeeded = mayDisprove || chosen.size === 0 || termsIn(text).some((term) => missing.has(term));
    if (!isNeeded && used + roughTokens(text) > least) return;
    const room = most - used;
    const isWorthCutting = chosen.size < 2 && !mayDisprove;
    const fitting = roughTokens(text) <= room ? text : isWorthCutting ? closestClauses(claim, text, room) : '';
    if (fitting) chosen.set(statement, fitting);
    used += roughTokens(fitting);
    for (const term of termsIn(fitting)) missing.delete(term);
  };

  const closest = evidenceFor(claim, MOST_RANGES, sources);
  for (const [rank, { source, statements }] of closest.entries()) {
    for (const statement of statements) add(statement, false);
    const last = statements.findLast((statement) => chosen.has(statement));
    const next = last && statementsOf(source)[statementsOf(source).indexOf(last) + 1];
    if (next && limitsPrevious(next)) add(next, true);
    if (rank === 0) for (const row of rows) add(row, true);
  }
  // A claim in another language shares no word with its source, whose start is then the best guess.
  for (const source of closest.length > 0 ? [] : sources) {
    for (const statement of statementsOf(source).slice(0, MOST_RANGES)) add(statement, false);
  }
  return chosen;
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

/** What fits of a statement that is too long to give whole. Its opening and its denials say what the other clauses mean. */
function closestClauses({ text: claim }: Claim, text: string, tokens: number): string {
  const clauses = (text.match(CLAUSE) ?? []).map((value) => ({ value }));
  const chosen = new Set<(typeof clauses)[number]>();
  let room = tokens;
  const closest = findEvidence({ text: claim }, clauses, MOST_RANGES).map(({ source }) => source);
  const framing = clauses.filter(({ value }, i) => i === 0 || denies(new Wording(value)));
  for (const clause of closest.length > 0 ? [closest[0]!, ...framing, ...closest] : clauses) {
    if (chosen.has(clause) || roughTokens(clause.value) > room) continue;
    chosen.add(clause);
    room -= roughTokens(clause.value);
  }
  return clauses
    .map((clause) => (chosen.has(clause) ? clause.value : '…'))
    .join('')
    .replace(/…+/g, '…')
    .replace(/^…$/, '');
}
