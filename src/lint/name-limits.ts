import type { NameLimit } from '../profiles/limits';

/** The nearest name that keeps to the limit, which is the name itself if it does. */
export function legalName(written: string, { illegal, maxLength }: NameLimit): string {
  return written.replace(illegal, '_').slice(0, maxLength);
}

export function describeNames({ wording, maxLength }: NameLimit): string {
  return maxLength ? `up to ${maxLength} ${wording}` : wording;
}
