import { finalAnswer } from '../chat/progress';
import { checkClaim, claimsOf, quoteClaim, type Claim } from '../citations/claims';
import { checkText } from '../citations/support';
import type { Range } from '../json/parse';
import { questionAbout } from '../judge/claim-question';
import { isForJudge } from '../judge/claims';
import { quote, textsIn, type Check, type CheckContext, type Mismatch } from './check';
import { answerOf, type Transcript } from './transcript';

function claimsIn({ chat }: Transcript): Claim[] {
  const answer = finalAnswer(chat);
  return answer ? claimsOf(chat, answer) : [];
}

/** Every citation must be supported, and no uncited sentence may state a figure that came from nowhere. */
export const checkGrounded: Check = async (_wanted, run, context) => {
  const claims = claimsIn(run);
  if (!claims.some(({ citation }) => citation))
    return [{ path: [], message: 'The answer cites nothing.', expected: 'citations', actual: answerOf(run) }];
  const mustHold = claims.filter((claim) => claim.citation ?? checkClaim(claim).support !== 'unknown');
  const doubts = await doubtsAbout(mustHold, context);
  if (doubts.length === 0) return [];
  const message = `The answer is not grounded. ${doubts[0]}`;
  return [{ path: [], message, expected: 'every claim supported', actual: doubts.join('\n') }];
};

/** Each text must lie in citations, and their sources must bear it out. */
export const checkCited: Check = async (wanted, run, context) => {
  const stretches = citedStretches(claimsIn(run));
  const mismatches: Mismatch[] = [];
  for (const { text, path } of textsIn(wanted)) {
    let doubts: string[] | undefined;
    for (const claims of stretches.flatMap((stretch) => claimsCovering(text, stretch))) {
      // If the words support the expected text itself, the rest of the claim need not be supported.
      doubts = await doubtsAbout(
        claims.filter((claim) => !isQuotedIn(claim, text)),
        context,
      );
      if (doubts.length === 0) break;
    }
    if (doubts?.length === 0) continue;
    const message = doubts
      ? `${quote(text)} is cited, but not borne out. ${doubts[0]}`
      : `${quote(text)} is not cited.`;
    const actual = doubts?.join('\n') ?? (stretches.map((stretch) => quote(stretch.text)).join(', ') || 'no citation');
    mismatches.push({ path, message, expected: text, actual });
  }
  return mismatches;
};

/** A sentence on each claim that is not supported. If the check by words finds a fault, the judge is not asked. */
async function doubtsAbout(claims: Claim[], { judge, signal }: CheckContext): Promise<string[]> {
  const open = claims.filter((claim) => checkClaim(claim).support !== 'supported');
  const doubts = open.filter((claim) => !isForJudge(claim)).map(whatWordsShow);
  if (doubts.length > 0) return doubts;
  for (const claim of open) {
    const verdict = await judge(questionAbout(claim), signal);
    if (!verdict.ok) return [...doubts, `${whatWordsShow(claim)} The judge gave no verdict on it. ${verdict.message}`];
    const { pass, reason } = verdict.value;
    if (!pass) doubts.push(`${nameOf(claim)} is unsupported, says the judge${reason ? `: ${reason}` : '.'}`);
  }
  return doubts;
}

function whatWordsShow(claim: Claim): string {
  const { support, missing } = checkClaim(claim);
  const reasons = {
    supported: '',
    unsupported: 'the source says otherwise',
    unmatched: `${missing.map(({ text }) => quote(text)).join(', ')} is in no ${claim.citation ? 'cited ' : ''}source`,
    unknown: 'words cannot settle it',
    dangling: 'its citation leads to no source',
  };
  return `${nameOf(claim)} is ${support}: ${reasons[support]}.`;
}

function nameOf(claim: Claim): string {
  return claim.citation ? quoteClaim(claim) : `The uncited ${quoteClaim(claim)}`;
}

/** Cited spans that touch, since spans that overlap are stored split. */
interface Stretch extends Range {
  text: string;
  claims: Claim[];
}

function citedStretches(claims: Claim[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const claim of claims.filter(({ citation, sources }) => citation && sources.length > 0)) {
    const { start, end, text, passage } = claim;
    const last = stretches.at(-1);
    if (last?.claims[0]!.passage !== passage || start > last.end) {
      stretches.push({ start, end, text, claims: [claim] });
      continue;
    }
    last.text += text.slice(last.end - start);
    last.end = Math.max(last.end, end);
    last.claims.push(claim);
  }
  return stretches;
}

/** For each place where a text stands in a stretch, the claims that it touches. */
function claimsCovering(text: string, stretch: Stretch): Claim[][] {
  const places: Claim[][] = [];
  for (let at = stretch.text.indexOf(text); at >= 0; at = stretch.text.indexOf(text, at + text.length)) {
    const start = stretch.start + at;
    places.push(stretch.claims.filter((claim) => claim.start < start + text.length && claim.end > start));
  }
  return places;
}

/** Whether a paraphrase holds the text, and its sources have that part of it in the same words. */
function isQuotedIn(claim: Claim, text: string): boolean {
  const at = claim.text.indexOf(text);
  if (at < 0 || checkClaim(claim).support !== 'unknown') return false;
  const { before, after } = claim.around;
  const around = {
    ...claim.around,
    before: before + claim.text.slice(0, at),
    after: claim.text.slice(at + text.length) + after,
  };
  return checkText(text, claim.sources, around).support === 'supported';
}
