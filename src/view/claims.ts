import type { Chat, Message } from '../chat/types';
import { basisOf, checkClaim, claimOfCitation, claimsOf, evidenceFor, type Claim } from '../citations/claims';
import { termIndexOf, type Evidence } from '../citations/evidence';
import { figureIndexOf, foldedSource } from '../citations/lookup';
import { citationsOf, type Referent } from '../citations/resolve';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { keyOfClaim, verdictOn } from '../citations/verdicts';
import { memoize } from '../common/memo';
import { isForJudge } from '../judge/claims';
import type { ClaimNotes } from '../language/open-chats';
import { excerptAround } from './clip';
import { claimId, passageLink } from './source';
import type { ClaimView, TargetView } from './types';

/** The citations of a message, and the uncited sentences that there is a source to check against. */
export function shownClaims(chat: Chat, message: Message): Claim[] {
  const cited = citationsOf(chat, [message]).map((citation) => claimOfCitation(chat, citation));
  return [...cited, ...checkedClaims(chat, message).filter(({ citation }) => !citation)];
}

/** The claims that an answer's summary counts, and that a judge is asked about. */
export function checkedClaims(chat: Chat, message: Message): Claim[] {
  // What a model says on its way to a call is not yet an answer.
  const isAnswer = message.calls.length === 0 && !message.prefix;
  return claimsOf(chat, message).filter(({ citation, sources }) => citation || (isAnswer && sources.length > 0));
}

/** The sentence, row or value of one source that a click on the claim leads to. */
export function passagesFor(claim: Claim, source: Source): Evidence[] {
  return examine(claim).find((target) => target.source === source)?.evidence ?? [];
}

/** The costly parts of an answer's view, as small steps whose results are kept. Other work can run between two of them. */
export function* stepsToExamine(chat: Chat, message: Message): Generator<() => unknown> {
  const claims = shownClaims(chat, message);
  for (const source of claims.find(({ citation }) => !citation)?.sources ?? []) {
    yield () => [termIndexOf(source), figureIndexOf(foldedSource(source))];
  }
  for (const claim of claims) yield () => [examine(claim), basisOf(claim), judgeKeyOf(claim)];
}

/** The key of a claim that a judge could settle. */
export const judgeKeyOf = memoize((claim: Claim) => (isForJudge(claim) ? keyOfClaim(claim) : undefined));

/** The passages that a claim leads to, in each of its sources. */
export const examine = memoize((claim: Claim) => {
  const { statements } = checkClaim(claim);
  const targets: Pick<Referent, 'state' | 'source'>[] =
    claim.citation?.targets ??
    evidenceFor(claim, statements.length || 2).map(({ source }) => ({ state: 'ok', source }));
  const labelled = targets.map((target, i) => ({ ...target, written: claim.citation?.mark?.labels[i] }));
  return [...new Map(labelled.map((target) => [target.source, target])).values()].map(({ state, source, written }) => {
    const found = source ? evidenceFor(claim, statements.length || 1, [source]) : [];
    // After the best passage, only those that the verdict rests on are worth a highlight.
    const evidence = found.filter((one, i) => i === 0 || one.statements.some((each) => statements.includes(each)));
    const matches = evidence.map(({ start, end }) => ({ start, end })).sort((a, b) => a.start - b.start);
    const excerpt = excerptAround(source ? sourceText(source).text : '', matches);
    return { source, state, written, evidence, matches, excerpt };
  });
});

/** `labelOf` gives what a source's number shows in this answer. */
export function claimView(
  claim: Claim,
  notes: ClaimNotes | undefined,
  labelOf: (source: Source | undefined, written: string | undefined) => string | undefined,
): ClaimView {
  const { chat, start, end, citation } = claim;
  const { support, by, reason, model, missing } = verdictOn(claim, notes?.verdicts);
  const targets = examine(claim).map(({ source, state, written, matches, excerpt }): TargetView => {
    const label = citation && labelOf(source, written);
    return { source: source && passageLink(chat, source, matches[0]), label, state, matches, excerpt };
  });
  return {
    id: claimId(claim),
    start,
    end,
    isCited: citation !== undefined,
    mark: citation?.mark && { start: citation.mark.start, end: citation.mark.end },
    support,
    judge: by === 'judge' ? { reason, model } : undefined,
    notFound: missing.map(({ text }) => text),
    retrieval: notes?.retrievals.size && isDoubted(support) ? notes.retrievals.get(keyOfClaim(claim)) : undefined,
    targets,
  };
}

export function isDoubted(support: ClaimView['support']): boolean {
  return support === 'unsupported' || support === 'unmatched' || support === 'dangling';
}
