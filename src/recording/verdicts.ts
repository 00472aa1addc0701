import { hash } from 'node:crypto';
import { ok, problem, type Result } from '../common/result';
import { printJson } from '../json/print';
import type { Judge, Question, Verdict } from '../judge/judge';
import { maskForRecording } from '../trust/mask';
import { withoutOrigins } from './exchange';

export type StoredVerdict = {
  statement: string;
  pass?: boolean;
  reason?: string;
  model?: string;
  /** In place of `pass`, if the judge's reply was no verdict. */
  error?: string;
  /** The key of the claim that a test asked about, so that the verdict also shows on that claim in a chat. */
  claim?: string;
};

/**
 * What a judge said, by a hash of the question and of the judge. The question's data is not stored, and a verdict lapses
 * when that or the claim changes. `judge` is always the `name` from `judgeSettings`.
 */
export class Verdicts {
  /** The keys that were looked up or set. The others are no longer needed by whoever asks. */
  readonly used = new Set<string>();

  constructor(readonly entries = new Map<string, StoredVerdict>()) {}

  get(question: Question, judge: string): Result<Verdict> | undefined {
    const key = keyOf(question, judge);
    this.used.add(key);
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    const { pass, reason, model, error = 'The recorded verdict is damaged.' } = entry;
    return typeof pass === 'boolean' ? ok({ pass, reason, model }) : problem('no-verdict', error);
  }

  /** A judge that answers from here where it can. Otherwise it asks `live`, and keeps what that says. */
  remembering(live: Judge, judge: string): Judge {
    return async (question, signal) => {
      const known = this.get(question, judge);
      if (known?.ok) return known;
      const verdict = await live(question, signal);
      // A failure of the network or the set-up is not something that the judge said.
      if (!verdict.ok && verdict.kind !== 'no-verdict') return verdict;
      const mask = maskForRecording();
      const hide = (text: string): string => mask.text(text).value;
      this.entries.set(keyOf(question, judge), {
        statement: hide(question.statement),
        ...(verdict.ok
          ? { ...verdict.value, reason: verdict.value.reason && hide(verdict.value.reason) }
          : { error: hide(verdict.message) }),
        claim: question.claim,
      });
      return verdict;
    };
  }

  /** Without the verdicts that nothing asked for. */
  onlyUsed(): Verdicts {
    return new Verdicts(new Map([...this.entries].filter(([key]) => this.used.has(key))));
  }
}

/** A claim goes by its own key and not by the passages that were picked for it, so a later Chatfile still finds its verdict. */
function keyOf(question: Question, judge: string): string {
  const asked = question.claim ? [question.claim] : [question.instruction, question.data()];
  return hash('sha256', withoutOrigins(printJson([judge, ...asked]))).slice(0, 16);
}
