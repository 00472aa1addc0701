import type { ToolCall } from '../chat/types';
import { valueAt } from '../json/path';

/** The model made this call, and was told that it was wrong: a true record, rather than a slip of the file's author. */
export function wasRefused({ message, result }: ToolCall): boolean {
  return message.meta !== undefined && valueAt(result?.content, ['error']) !== undefined;
}
