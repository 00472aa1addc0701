export const DEFAULT_TIMEOUT_MS = 30_000;

/** More than any model's context holds. */
export const MAX_OUTPUT_BYTES = 4_000_000;

export function tooMuchOutput(): Error {
  return new Error(`The result is larger than the limit of ${MAX_OUTPUT_BYTES / 1e6} MB. Ask for less.`);
}
