import type { Result } from '../common/result';

export const EXIT = { ok: 0, failed: 1, usage: 2, pending: 3 } as const;

/** Bad usage or unreadable input. Its message is printed, and the status is 2. */
export class UsageError extends Error {}

/** Gives the value, or ends the command with the problem's message. */
export function orUsageError<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new UsageError(result.message);
  return result.value;
}
