import { createHash } from 'node:crypto';
import { printJson } from '../json/print';
import type { JsonLike } from '../json/value';
import type { Approve, Permission } from './types';

/** `unseen` is whatever else the approval covers, such as the handler as written. */
export function permissionFor(summary: string, details: string[], unseen: JsonLike = null): Permission {
  const fingerprint = createHash('sha256')
    .update(printJson([summary, details, unseen]))
    .digest('hex');
  return { fingerprint, summary: visible(summary), details: details.map(visible) };
}

/** A line break, a terminal escape or a right-to-left mark could make a request look like another. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);
}

/** Asks one question at a time and each only once, however many calls are waiting for its answer. */
export function askingOnce(ask: Approve): Approve {
  const answers = new Map<string, Promise<boolean>>();
  let last: Promise<unknown> = Promise.resolve();
  return (permission) => {
    let answer = answers.get(permission.fingerprint);
    if (!answer) {
      answer = last.then(() => ask(permission));
      answers.set(permission.fingerprint, answer);
      last = answer.catch(() => undefined);
    }
    return answer;
  };
}
