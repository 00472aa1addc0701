import type { ToolCall } from '../chat/types';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import type { LintContext, Severity } from './types';

/** The model made this call, and was told that it was wrong: a true record, rather than a slip of the file's author. */
export function wasRefused({ message, result }: ToolCall): boolean {
  if (result?.content === undefined) return false;
  if (message.meta !== undefined && valueAt(result.content, ['error']) !== undefined) return true;
  // In a pasted request, the app's own framework has answered, in its own words.
  return /validation|invalid (?:arg|param|input|json)|fix (?:the|your) (?:errors?|mistakes)/i.test(
    printJson(result.content),
  );
}

/** A server that does not pair calls with results takes the request, and only its model is misled. */
export function pairingSeverity({ native }: LintContext): Severity | undefined {
  return native?.check.results === 'unchecked' ? 'warning' : undefined;
}
