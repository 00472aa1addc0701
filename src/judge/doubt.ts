// A small model errs in ways that the words give away. It refuses many plain paraphrases, passes a long claim of which the
// passages state only a part, overlooks a wrong name, and guesses at sums. So how sure its Yes must be depends on the claim.
// The numbers are natural logarithms of odds, chosen on the tuning half of `bench/claim-judge.bench.ts`. They suit the default
// model in Q4_K_M. Check them again if either changes: in Q4_0, the same model's odds of Yes are lower by about 1.
import { basisOf, checkClaim, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { hasOtherCondition } from '../citations/conditions';
import { termsIn } from '../citations/evidence';
import { statesAsFact } from '../citations/misuse';
import { printStatement } from '../citations/statements';
import { isTelling } from '../citations/tokens';
import { FORECASTS, POSSIBILITIES } from '../citations/vocabulary';
import { Wording } from '../citations/wording';
import { isUnspaced, stemOf } from '../citations/words';
import { rowsComparedBy } from './counter-evidence';

const DOUBT = {
  /** Where the words raise none. It is below zero because the model leans a little to No. */
  lowest: -0.5,
  /** Also that for a figure which no source has: the model says Yes to a wrong sum as readily as to a right one. */
  highest: 5.5,
  addedForNewName: 2.5,
  /** As for "45 days from purchase", where they run from delivery. */
  addedForOtherSense: 3.5,
  /** As for "will pay", where the source has "may pay". */
  addedForDroppedHedge: 1.5,
  /** The model is little better than chance at finding the cheapest or the largest. */
  lowestForRows: 3.5,
  /** Its words say nothing for or against a translation. */
  forTranslation: 1.5,
};

const NEW_WORDS = {
  /** Any paraphrase changes about this share of the words, and this many more. */
  usualShare: 0.25,
  usualCount: 1.5,
  /** Added to a claim's length, so that one changed word in a short claim counts for little. */
  padding: 8,
  weight: 30,
};

/** How much likelier than No the model must find Yes, when it is shown these passages. */
export function doubtAbout(claim: Claim, passages: string): number {
  if (checkClaim(claim).missing.length > 0) return DOUBT.highest;
  const lowest = rowsComparedBy(claim).length > 0 ? DOUBT.lowestForRows : DOUBT.lowest;
  const shown = new Wording(passages);
  const terms = termsIn(claim.text);
  const shownTerms = new Set(termsIn(passages));
  const names = namesIn(new Wording(claim.text));
  if (isTranslation(terms, names, shownTerms)) return Math.max(lowest, DOUBT.forTranslation);
  const hasNewName = names.some((name) => !shown.tokens.some(({ text }) => text.startsWith(name)));
  const added =
    (hasNewName ? DOUBT.addedForNewName : 0) + doubtForChange(claim, shown) + doubtForNewWords(terms, shownTerms);
  return Math.min(DOUBT.highest, Math.max(lowest, DOUBT.lowest + added));
}

/** The model passes a claim that is nearly its source's sentence, and overlooks the one word that differs. */
function doubtForChange(claim: Claim, shown: Wording): number {
  if (checkClaim(claim).isSuspect) return DOUBT.addedForOtherSense;
  const sentence = new Wording(sentenceOf(claim));
  const [evidence] = evidenceFor(claim, 1, basisOf(claim));
  const closest = new Wording(evidence?.statements.map(printStatement).join(' ') ?? '');
  if (hasOtherCondition(sentence.tokens, closest.tokens, sentence.tokens, shown.tokens))
    return DOUBT.addedForOtherSense;
  const isHedged = FORECASTS.test(closest.text) || POSSIBILITIES.test(closest.text);
  return isHedged && statesAsFact(sentence) ? DOUBT.addedForDroppedHedge : 0;
}

function doubtForNewWords(terms: string[], shown: Set<string>): number {
  const all = countWords(terms);
  const excess =
    countWords(terms.filter((term) => !shown.has(term))) - NEW_WORDS.usualShare * all - NEW_WORDS.usualCount;
  return (NEW_WORDS.weight * Math.max(0, excess)) / (all + NEW_WORDS.padding);
}

/** A script without spaces has a term for each pair of characters, which is about two for each word. */
function countWords(terms: string[]): number {
  return terms.reduce((sum, term) => sum + (isUnspaced(term) ? 0.5 : 1), 0);
}

/** A translation keeps the names and the figures of its source, and next to none of its other words. */
function isTranslation(terms: string[], names: string[], shown: Set<string>): boolean {
  const words = terms.filter((term) => !/\d/.test(term) && !names.some((name) => stemOf(name) === term));
  return words.filter((word) => shown.has(word)).length < 0.1 * words.length;
}

/**
 * The words with a capital letter, other than at the start of a sentence. Each is cut to its stem, unless it has a second
 * capital: "ShopMax" and "ShopMini" are two products.
 */
function namesIn({ written, tokens, unfold }: Wording): string[] {
  return tokens.filter(isTelling).flatMap((token) => {
    const { start, end } = unfold(token);
    const word = written.slice(start, end);
    if (/\p{Ll}\p{Lu}/u.test(word)) return token.text;
    const opensSentence = /(?:^|[.!?:\n])[^\p{L}\p{N}]*$/u.test(written.slice(0, start).slice(-20));
    return /^\p{Lu}../u.test(word) && !opensSentence ? stemOf(token.text) : [];
  });
}
