import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { findEvidence, rarityIn, termsIn } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printArguments, printStatement, statementsOf, type Statement } from '../citations/statements';

const MOST_RANGES = 40;

/** About how many tokens a text takes: one for four ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/** A text for each of a claim's sources: all of it if they fit in so many tokens, or else the statements closest to the claim. */
export function passagesFor(claim: Claim, tokens: number): string[] {
  return wholeSources(claim, tokens) ?? excerpts(claim, tokens, () => true);
}

/** In tokens. Sources this short are given whole, and a longer claim may rest on more. */
const BRIEF = { whole: 100, least: 100, perClaimToken: 1.5, most: 220 };

/** Shares of the weight of a claim's terms. */
const SHARE = {
  /** A statement with this much is about the same thing, and may say otherwise than the closest one. */
  rival: 0.5,
  /** With less, the one word that a statement shares with the claim is likely there by chance. */
  loneWord: 0.15,
};

/** The same for a model that takes time by the token. It gets only statements that add a part of the claim, or may dispute it. */
export function briefPassagesFor(claim: Claim): string[] {
  const sentence = sentenceOf(claim);
  const terms = termsIn(sentence);
  const rarity = rarityIn(basisOf(claim));
  const weightOf = (some: string[]): number => some.reduce((sum, term) => sum + rarity(term), 0);
  const isNeeded = (text: string, shown: ReadonlySet<string>): boolean => {
    const held = termsIn(text).filter((term) => terms.includes(term));
    const share = weightOf(held) / weightOf(terms);
    const isByChance = held.length === 1 && share < SHARE.loneWord && !/\d/.test(held[0]!);
    return share >= SHARE.rival || (!isByChance && held.some((term) => !shown.has(term)));
  };
  const tokens = Math.min(BRIEF.most, BRIEF.least + BRIEF.perClaimToken * roughTokens(sentence));
  return wholeSources(claim, BRIEF.whole) ?? excerpts(claim, tokens, isNeeded);
}

function wholeSources(claim: Claim, tokens: number): string[] | undefined {
  const whole = basisOf(claim).map(wholeText);
  return roughTokens(whole.join('')) <= tokens ? whole : undefined;
}

/** The closest statement, and each further one that fits and `isNeeded`, given the terms that are shown so far. */
function excerpts(
  claim: Claim,
  tokens: number,
  isNeeded: (text: string, shown: ReadonlySet<string>) => boolean,
): string[] {
  const sources = basisOf(claim);
  const closest = evidenceFor(claim, MOST_RANGES, sources).flatMap(({ statements }) => statements);
  // A claim in another language shares no word with its source, whose start is then the best guess.
  const ranked = closest.length > 0 ? closest : sources.flatMap((source) => statementsOf(source).slice(0, MOST_RANGES));
  const chosen = new Map<Statement, string>();
  const shown = new Set<string>();
  const leadIns = new Set<string | undefined>();
  let room = tokens;
  for (const statement of ranked) {
    const printed = printStatement({ ...statement, leadIn: undefined });
    const text = statement.kind === 'sentence' ? printed : `(${printed})`;
    if (chosen.size > 0 && closest.length > 0 && !isNeeded(text, shown)) continue;
    const left = room - (leadIns.has(statement.leadIn) ? 0 : roughTokens(statement.leadIn ?? ''));
    const fitting = roughTokens(text) <= left ? text : chosen.size < 2 ? closestClauses(claim, text, left) : '';
    if (!fitting) continue;
    chosen.set(statement, fitting);
    leadIns.add(statement.leadIn);
    room = left - roughTokens(fitting);
    for (const term of termsIn(fitting)) shown.add(term);
  }
  return sources.flatMap((source) => {
    const own = statementsOf(source).filter((statement) => chosen.has(statement));
    const texts = own.map((statement, i) => {
      const [{ leadIn }, text, previous] = [statement, chosen.get(statement)!, own[i - 1]];
      // The items of a list share their lead-in, which may also have been chosen as a statement of its own.
      const isIntroduced = previous && (previous.leadIn === leadIn || chosen.get(previous) === leadIn);
      return leadIn && !isIntroduced ? `${leadIn} ${text}` : text;
    });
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
