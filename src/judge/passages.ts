import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { findEvidence, termsIn } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printArguments, statementsOf, type Statement } from '../citations/statements';
import { Wording } from '../citations/wording';
import { companionsOf } from './companions';
import { denies, limitsPrevious, rowsComparedBy } from './counter-evidence';
import { Excerpt, roughTokens, textOf } from './excerpt';

const MOST_RANGES = 40;
/** This many of the closest statements are cut down if they are too long. Any other is left out. */
const MOST_CUT = 2;

/**
 * A text for each of a claim's sources: all of it if they fit in `least` tokens, or else the statements closest to the claim.
 * Past `least`, and up to `most`, a statement is added only if it holds a word of the claim that is still missing, explains
 * another, or could make the claim false. Do not save time by leaving `least` unfilled: that is where corrections and
 * exceptions get in.
 */
export function passagesFor(claim: Claim, least: number, most = least): string[] {
  const sources = basisOf(claim);
  const whole = sources.map((source) => wholeText(source));
  if (roughTokens(whole.join('')) <= least) return whole;

  const excerpt = excerptFor(claim, least, most);
  const passages = sources.flatMap((source) => {
    const text = excerpt.print(source);
    return text ? withTitle(source, text) : [];
  });
  const leftOut = rowsComparedBy(claim).filter((row) => !excerpt.has(row)).length;
  return leftOut > 0 ? [...passages, `(Rows that are not shown: ${leftOut})`] : passages;
}

function excerptFor(claim: Claim, least: number, most: number): Excerpt {
  const sources = basisOf(claim);
  const excerpt = new Excerpt(sources);
  const missing = new Set(termsIn(sentenceOf(claim)));
  let added = 0;
  const add = (statement: Statement, reason: 'close' | 'needed'): void => {
    if (excerpt.has(statement)) return;
    const [context, text] = [excerpt.newContextOf(statement).join(' '), textOf(statement)];
    const isNeeded =
      reason === 'needed' || added === 0 || termsIn(`${context} ${text}`).some((term) => missing.has(term));
    if (!isNeeded && excerpt.tokens + roughTokens(context + text) > least) return;
    const room = most - excerpt.tokens - roughTokens(context);
    const isWorthCutting = reason === 'close' && added < MOST_CUT;
    const fitting = roughTokens(text) <= room ? text : isWorthCutting ? closestClauses(claim, text, room) : '';
    if (!fitting) return;
    excerpt.add(statement, fitting);
    added++;
    for (const term of termsIn(`${context} ${fitting}`)) missing.delete(term);
    if (reason === 'needed') return;
    for (const companion of companionsOf(statement, (steps) => excerpt.neighbourOf(statement, steps)))
      add(companion, 'needed');
  };

  const closest = evidenceFor(claim, MOST_RANGES, sources);
  for (const [rank, { statements }] of closest.entries()) {
    for (const statement of statements) add(statement, 'close');
    const last = statements.findLast((statement) => excerpt.has(statement));
    const next = last && excerpt.neighbourOf(last, 1);
    if (next && limitsPrevious(next)) add(next, 'needed');
    if (rank === 0) for (const row of rowsComparedBy(claim)) add(row, 'needed');
  }
  // A claim in another language shares no word with its source, whose start is then the best guess.
  for (const source of closest.length > 0 ? [] : sources) {
    for (const statement of statementsOf(source).slice(0, MOST_RANGES)) add(statement, 'close');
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
