import type { Chat, Message } from '../chat/types';
import { citableClaims } from '../citations/add-citations';
import type { Claim } from '../citations/claims';
import { citedShare } from '../citations/coverage';
import { countedSources } from '../citations/mark-sources';
import { citationsOf, citedPassages } from '../citations/resolve';
import { groupOfCall, sourceGroups, type Source } from '../citations/sources';
import { folderSearchNames } from '../handlers/retrieval';
import type { ClaimNotes } from '../language/open-chats';
import { checkedClaims, claimView, examine, isDoubted, judgeKeyOf, shownClaims } from './claims';
import { oneLine } from './clip';
import { rowOf, turnsOf } from './layout';
import { claimId, passageLink, sourceLink } from './source';
import type { AnswerView, CitedSource, ClaimView, CoverageView, VerdictsView } from './types';

const MAX_UNUSED = 20;
const MAX_LABEL = 16;

/** A message's prose, with each of its claims checked. `notes` has what a judge or a search has found out. */
export function answerView(chat: Chat, message: Message, notes?: ClaimNotes): AnswerView {
  if (message.role !== 'assistant') {
    const passages = message.passages.map(({ kind, text }) => ({ kind, text, claims: [] }));
    return { passages, sources: [], coverage: undefined };
  }
  const claims = shownClaims(chat, message);
  const citations = citationsOf(chat, [message]);
  // Beside tags, which have no labels of their own, a mark's label could be another source's number.
  const keepsLabels = citations.length > 0 && citations.every(({ mark }) => mark);
  const shownAs = (written: string | undefined): string | undefined =>
    keepsLabels ? oneLine(written!.replace(/^\^/, ''), MAX_LABEL) : undefined;
  const sources = citedSourcesOf(claims, shownAs);
  const labelOf = (source: Source | undefined, written: string | undefined): string | undefined =>
    shownAs(written) ?? (source && sources.get(source)?.label);
  const views = new Map(claims.map((claim) => [claim, claimView(claim, notes, labelOf)]));
  const atHand = keepsLabels ? [countedSources(chat, message)] : groupsAtHand(chat, message);
  return {
    passages: citedPassages(chat, message).map(({ passage, text }) => {
      const own = claims.filter((claim) => claim.passage === passage);
      return { kind: passage.kind, text, claims: own.map((claim) => views.get(claim)!) };
    }),
    sources: [...sources.values()],
    coverage:
      citations.length > 0 || shouldCite(chat, message) ? coverageView(chat, message, atHand, sources) : undefined,
    verdicts: verdictsView(chat, message, views, notes),
  };
}

function citedSourcesOf(
  claims: Claim[],
  shownAs: (written: string | undefined) => string | undefined,
): Map<Source, CitedSource> {
  const sources = new Map<Source, CitedSource>();
  for (const claim of claims.filter(({ citation }) => citation)) {
    for (const { source, state, written, matches } of examine(claim)) {
      if (!source || state === 'later' || sources.has(source)) continue;
      const label = shownAs(written) ?? String(sources.size + 1);
      sources.set(source, { ...passageLink(claim.chat, source, matches[0]), label, claim: claimId(claim) });
    }
  }
  return sources;
}

function verdictsView(
  chat: Chat,
  message: Message,
  views: Map<Claim, ClaimView>,
  notes: ClaimNotes | undefined,
): VerdictsView | undefined {
  const claims = checkedClaims(chat, message);
  if (claims.length === 0) return undefined;
  const supports = claims.map((claim) => views.get(claim)!.support);
  const supported = supports.filter((support) => support === 'supported').length;
  const doubted = supports.filter(isDoubted).length;
  return {
    supported,
    doubted,
    unchecked: claims.length - supported - doubted,
    forJudge: new Set(claims.filter((claim) => !views.get(claim)!.judge).flatMap((claim) => judgeKeyOf(claim) ?? []))
      .size,
    citable: citableClaims({ chat }, message, notes?.verdicts).length,
    canTrace: doubted > 0 && folderSearchNames(chat).length > 0,
  };
}

/** An answer with no citations is worth a remark only where some were to be expected. */
function shouldCite(chat: Chat, message: Message): boolean {
  if (message.calls.length > 0 || message.prefix) return false;
  const isWanted = chat.enableCitations ?? chat.documents.length > 0;
  return isWanted && groupsAtHand(chat, message).some((group) => group.length > 0);
}

function coverageView(chat: Chat, message: Message, groups: Source[][], cited: Map<Source, unknown>): CoverageView {
  const unused = groups.flat().filter((source) => !cited.has(source));
  return {
    share: citedShare(chat, message),
    unusedCount: unused.length,
    unused: unused.slice(0, MAX_UNUSED).map((source) => sourceLink(chat, source)),
  };
}

/** The documents, and the results fetched since the user last spoke. Older results answered other questions. */
function groupsAtHand(chat: Chat, message: Message): Source[][] {
  const turns = turnsOf(chat);
  const groups = sourceGroups(chat);
  const end = rowOf(chat, message);
  let start = end;
  while (turns[start - 1]?.calls.length) start--;
  const results = turns.slice(start, end).flatMap(({ calls }) => calls.map((call) => groups[groupOfCall(chat, call)]!));
  return chat.documents.length > 0 ? [groups[0]!, ...results] : results;
}
