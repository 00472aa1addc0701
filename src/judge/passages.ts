import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { findEvidence, termsIn } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printArguments, statementsOf, type Statement } from '../citations/statements';
import { Wording } from '../citations/wording';
import { denies, limitsPrevious, refersBack, rowsComparedBy } from './counter-evidence';
import { Excerpt, roughTokens, textOf } from './excerpt';

const MOST_RANGES = 40;
/** How far back the sentence may stand that says what "it" or "they" means. */
const SUBJECT_PLACES = [-1, -2, -3];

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
  const excerpt = excerptFor(claim, rows, least, most);
  return sources.flatMap((source) => {
    const leftOut = statementsOf(source).filter((statement) => rows.has(statement) && !excerpt.has(statement)).length;
    const text = `${excerpt.print(source)}${leftOut > 0 ? ` (Rows that are not shown: ${leftOut})` : ''}`.trim();
    return text ? withTitle(source, text) : [];
  });
}

function excerptFor(claim: Claim, rows: Set<Statement>, least: number, most: number): Excerpt {
  const sources = basisOf(claim);
  const excerpt = new Excerpt(sources);
  const missing = new Set(termsIn(sentenceOf(claim)));
  let added = 0;
  const add = (statement: Statement, mayDisprove: boolean): void => {
    if (excerpt.has(statement)) return;
    const [context, text] = [excerpt.newContextOf(statement), textOf(statement)];
    const isNeeded = mayDisprove || added === 0 || termsIn(`${context} ${text}`).some((term) => missing.has(term));
    if (!isNeeded && excerpt.tokens + roughTokens(context + text) > least) return;
    const room = most - excerpt.tokens - roughTokens(context);
    const isWorthCutting = added < 2 && !mayDisprove;
    const fitting = roughTokens(text) <= room ? text : isWorthCutting ? closestClauses(claim, text, room) : '';
    if (!fitting) return;
    excerpt.add(statement, fitting);
    added++;
    for (const term of termsIn(`${context} ${fitting}`)) missing.delete(term);
    // "It costs $30" may be about something else than the claim is.
    const subject =
      refersBack(statement) &&
      SUBJECT_PLACES.map((steps) => excerpt.neighbourOf(statement, steps)).find((one) => one && !refersBack(one));
    if (subject) add(subject, true);
  };

  const closest = evidenceFor(claim, MOST_RANGES, sources);
  for (const [rank, { statements }] of closest.entries()) {
    for (const statement of statements) add(statement, false);
    const last = statements.findLast((statement) => excerpt.has(statement));
    const next = last && excerpt.neighbourOf(last, 1);
    if (next && limitsPrevious(next)) add(next, true);
    if (rank === 0) for (const row of rows) add(row, true);
  }
  // A claim in another language shares no word with its source, whose start is then the best guess.
  for (const source of closest.length > 0 ? [] : sources) {
    for (const statement of statementsOf(source).slice(0, MOST_RANGES)) add(statement, false);
  }
  return excerpt;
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
