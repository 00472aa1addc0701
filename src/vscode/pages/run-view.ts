import { describePending } from '../../run/pending';
import type { ChatSummary, RunView } from '../../view/types';
import type { RunState } from '../run/types';
import { questionFor } from './questions';

export function runView({ uri, running, calls, notes, waiting, replacing, outcome }: RunState): RunView {
  const pending = outcome?.status === 'pending' ? outcome.calls.map(describePending) : [];
  return {
    running,
    calls: [...calls].map(([ordinal, { ms }]) => ({ ordinal, ms })),
    notes: [...notes, ...pending],
    waiting,
    failure: outcome?.status === 'failed' ? outcome.failure : undefined,
    turnsKept: running ? replacing?.turnsKept : undefined,
    question: running ? questionFor(uri)?.view : undefined,
  };
}

const countsAtEnd = new WeakMap<RunState, number>();

/** An ended run's failure and partial text are about the chat as it left it, and go when messages come or go. */
export function stillApplies(ended: RunState, { messageCount }: ChatSummary): boolean {
  if (!countsAtEnd.has(ended)) countsAtEnd.set(ended, messageCount);
  return countsAtEnd.get(ended) === messageCount;
}
