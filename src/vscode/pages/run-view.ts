import { describePending } from '../../run/pending';
import { argumentsText } from '../../view/turn';
import type { RunView } from '../../view/types';
import type { RunState } from '../run/types';

export function runView({ running, calls, notes, waiting, replacing, question, outcome }: RunState): RunView {
  const pending = outcome?.status === 'pending' ? outcome.calls.map(describePending) : [];
  return {
    running,
    calls: [...calls].map(([ordinal, { ms }]) => ({ ordinal, ms })),
    notes: [...notes, ...pending],
    waiting,
    failure: outcome?.status === 'failed' ? outcome.failure : undefined,
    turnsKept: running ? replacing?.turnsKept : undefined,
    question: question && {
      ordinal: question.call.ordinal,
      reason: question.reason,
      arguments: argumentsText(question.call),
    },
  };
}
