import type { Chat } from '../chat/types';
import { basisOf, checkClaim, claimOfCitation, claimsOf, type Claim } from '../citations/claims';
import { isOnlyLink } from '../citations/reported';
import { citationsOf } from '../citations/resolve';
import { mayBeDerived } from '../citations/support';
import { CLAIM_KEY_PREFIX, keyOfClaim, type KeptVerdict, type KeptVerdicts } from '../citations/verdicts';
import { ok, problem, type Result } from '../common/result';
import { maskForRecording } from '../trust/mask';
import { questionAbout } from './claim-question';
import type { Judge } from './judge';

/** Whether a judge has anything to add to the words: the claim is a paraphrase, or its missing figure may be a sum. */
export function isForJudge(claim: Claim): boolean {
  const { support } = checkClaim(claim);
  if (support !== 'unknown' && support !== 'unmatched') return false;
  const sources = basisOf(claim);
  return (
    !sources.every(isOnlyLink) &&
    (support === 'unknown' || mayBeDerived(claim.text, checkClaim(claim), sources, claim.around))
  );
}

/** The claims that `judgeClaims` would ask about, each once. With a judge's name, the verdicts of others do not count. */
function claimsToJudge(claims: readonly Claim[], kept: KeptVerdicts, judgeName?: string): Claim[] {
  const open = new Map(claims.filter(isForJudge).map((claim) => [keyOfClaim(claim), claim]));
  const isSettled = (verdict?: KeptVerdict): boolean =>
    typeof verdict?.pass === 'boolean' && (judgeName === undefined || verdict.judge === judgeName);
  return [...open].flatMap(([key, claim]) => (isSettled(kept.get(key)) ? [] : claim));
}

/** Forgets the verdicts on claims that the chat no longer makes, or whose sources have changed. */
export function dropLapsed(chat: Chat, kept: Map<string, KeptVerdict>): void {
  const keys = [...kept.keys()].filter((key) => key.startsWith(CLAIM_KEY_PREFIX));
  if (keys.length === 0) return;
  const cited = citationsOf(chat).map((citation) => claimOfCitation(chat, citation));
  const current = new Set([...cited, ...chat.messages.flatMap((message) => claimsOf(chat, message))].map(keyOfClaim));
  for (const key of keys) if (!current.has(key)) kept.delete(key);
}

export interface JudgeRun {
  judge: Judge;
  /** The `name` from `judgeSettings`. */
  judgeName: string;
  /** Each verdict is put here as it arrives, so a run that is stopped loses none. */
  kept: Map<string, KeptVerdict>;
  signal: AbortSignal;
  /** Called before the first question and after each. The next waits for it, so it may save the verdicts. */
  onProgress?: (progress: { done: number; total: number }) => void | Promise<void>;
}

/**
 * Asks the judge, one at a time, about each claim that needs it. A reply that is no verdict leaves its claim open and the
 * rest are still asked; any other failure ends the run. Gives the number of new verdicts.
 */
export async function judgeClaims(claims: readonly Claim[], run: JudgeRun): Promise<Result<number>> {
  const { judge, judgeName, kept, signal, onProgress } = run;
  const open = claimsToJudge(claims, kept, judgeName);
  let unanswered: Result<number> | undefined;
  await onProgress?.({ done: 0, total: open.length });
  for (const [i, claim] of open.entries()) {
    const verdict = signal.aborted ? undefined : await judge(questionAbout(claim), signal);
    if (verdict?.ok) {
      const mask = maskForRecording();
      const statement = mask.text(claim.text).value;
      const reason = verdict.value.reason && mask.text(verdict.value.reason).value;
      kept.set(keyOfClaim(claim), { statement, ...verdict.value, reason, judge: judgeName });
    } else if (!verdict || signal.aborted) {
      return problem('stopped', 'The judge was stopped.');
    } else {
      unanswered = problem(
        verdict.kind,
        `The judge gave no verdict on ${JSON.stringify(claim.text)}. ${verdict.message}`,
      );
      if (verdict.kind !== 'no-verdict') break;
    }
    await onProgress?.({ done: i + 1, total: open.length });
  }
  return unanswered ?? ok(open.length);
}
