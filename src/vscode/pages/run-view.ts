import { describePending } from '../../run/pending';
import { argumentsText } from '../../view/turn';
import type { RunView } from '../../view/types';
import type { RunState } from '../run/types';

/** The failures that tell the user to change the file, the endpoint or its key. */
const ABOUT_SETUP = ['setup', 'key', 'stale'];

/** `stamp` is the chat's present one. What the last run found missing may have been supplied once that has changed. */
export function runView(state: RunState, stamp: number): RunView {
  const { running, calls, notes, waiting, replacing, question, outcome } = state;
  const hasChanged = stamp !== state.stampAtEnd;
  const pending = outcome?.status === 'pending' && !hasChanged ? outcome.calls.map(describePending) : [];
  const failure = outcome?.status === 'failed' ? outcome.failure : undefined;
  return {
    running,
    calls: [...calls].map(([ordinal, { ms }]) => ({ ordinal, ms })),
    notes: [...pending, ...notes],
    waiting,
    failure: failure && { ...failure, isOutdated: hasChanged && ABOUT_SETUP.includes(failure.kind) },
    turnsKept: running ? replacing?.turnsKept : undefined,
    question: question && {
      id: question.id,
      callId: question.call.id,
      reason: question.reason,
      arguments: argumentsText(question.call),
    },
  };
}
