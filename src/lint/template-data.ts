import { namesTemplate, type StrayKey } from './structure';
import type { LintContext } from './types';

/**
 * Whether the key is in a message or tool that goes to the file's template as it is written. Only the template can say
 * whether such a key matters, so unknown-key leaves it to unread-key, which may load files.
 */
export function isInTemplateData({ chat, limits }: LintContext, { path, key, isNeeded }: StrayKey): boolean {
  const isInData = path.length > 2 && (path[0] === chat.messagesPath[0] || path[0] === 'tools');
  // unknown-key knows what to write in place of "function_call", and which vendors refuse a tool with other keys.
  const hasAdvice = key === 'function_call' || (path[0] === 'tools' && limits?.toolKeys);
  return isInData && !isNeeded && !hasAdvice && namesTemplate(chat);
}
