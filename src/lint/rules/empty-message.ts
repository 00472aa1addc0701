import { isEqual } from '../../json/compare';
import { asArray } from '../../json/value';
import { remove } from '../fixes';
import { isMisspelt } from '../structure';
import type { Rule } from '../types';

export const emptyMessage: Rule = {
  id: 'empty-message',
  severity: 'error',
  summary: 'A message has no content.',
  explanation:
    "A user or system message needs `content`, and an assistant's needs content or calls. An empty assistant turn " +
    'and a result without `content` are warnings, since Chatfile can still send the chat.',
  example: { messages: [{ role: 'user' }] },
  *check(context) {
    const { chat, limits } = context;
    for (const { role, raw, content, calls, passages, prefix, path: messagePath } of chat.messages) {
      if (!role || passages.length > 0 || calls.length > 0 || (role === 'tool' && content !== undefined)) continue;
      if (isMisspelt(context, messagePath, 'content') || isMisspelt(context, messagePath, 'tool_calls')) continue;
      const path = [...messagePath, 'content'];
      const isAbsent = (content ?? null) === null;
      if (role === 'assistant') {
        const isEmpty = isAbsent || content === '' || asArray(content)?.length === 0;
        const hasOther =
          ['refusal', 'audio', 'function_call'].some((key) => raw.get(key)) ||
          !isEqual(raw.get('tool_calls') ?? [], []);
        if (!isEmpty || hasOther || (!limits?.mistralHistory && (prefix || !isAbsent))) continue;
        const message = `${limits?.mistralHistory ? 'Mistral refuses' : 'Most providers refuse'} an assistant message with neither content nor calls. Fill it in or remove it.`;
        yield {
          path,
          severity: 'warning',
          message,
          fixes: [remove(messagePath, 'Remove this message')],
        };
      } else if (isAbsent) {
        yield {
          path,
          severity: role === 'tool' ? 'warning' : undefined,
          message: `A ${role} message needs "content". Add it.`,
        };
      }
    }
  },
};
