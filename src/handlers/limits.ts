export const DEFAULT_TIMEOUT_MS = 30_000;

/** More than any model's context holds. */
export const MAX_OUTPUT_BYTES = 4_000_000;

export function tooMuchOutput(): Error {
  return new Error(`The result is larger than the limit of ${MAX_OUTPUT_BYTES / 1e6} MB. Ask for less.`);
}

/** An MCP reply may hold its result twice, once escaped as text. */
export const MAX_MESSAGE_LENGTH = 4 * MAX_OUTPUT_BYTES;

/** A longer delay overflows, and the timer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
