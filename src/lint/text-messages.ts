import { rawMessages } from '../chat/read';
import type { Chat, Message } from '../chat/types';
import { RULES } from './registry';
import { roleOrder } from './rules/role-order';

/**
 * The only rules that can find anything in a chat that is only text messages, as a test checks. Large data sets are
 * often all like that.
 */
export const TEXT_MESSAGE_RULES = RULES.filter(
  (rule) => rule === roleOrder || rule.reads === 'text' || rule.reads === 'citations',
);

/** Whether a chat is only a list of system, user and assistant messages that are each a role and a text. */
export function isOnlyTextMessages(chat: Chat): boolean {
  const { root, messages } = chat;
  const isOnlyMessages = root.size === 1 && messages.length > 0 && messages.length === rawMessages(chat).length;
  return isOnlyMessages && messages.every(isPlainText);
}

function isPlainText({ role, raw, content }: Message): boolean {
  const isSpeaker = role === 'user' || role === 'assistant' || role === 'system';
  return isSpeaker && raw.size === 2 && raw.get('role') === role && typeof content === 'string' && content !== '';
}
