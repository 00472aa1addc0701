import { proseOf } from '../../chat/progress';
import { calling, question } from '../examples';
import { remove, renameTo } from '../fixes';
import { formatVersion } from '../mistral';
import type { Rule } from '../types';

export const textBesideCalls: Rule = {
  id: 'text-beside-calls',
  severity: 'warning',
  summary: 'An assistant message has both text and calls, which the model does not take.',
  explanation:
    "Cohere has refused text beside calls; Chatfile sends it as the plan. Mistral's models up to the v3 format " +
    '(Nemo, Large 2407 and their like) take text or calls, never both.',
  example: { endpoint: 'cohere', messages: [question, { ...calling(), content: 'I will look it up.' }] },
  *check(context) {
    const isCohere = context.limits?.cohereRequest;
    if (!isCohere && (formatVersion(context) ?? Infinity) > 3) return;
    for (const message of context.chat.messages) {
      if (message.calls.length === 0 || proseOf(message) === '') continue;
      const path = [...message.path, 'content'];
      if (isCohere) {
        const canMove = typeof message.content === 'string' && !message.raw.has('tool_plan');
        const fixes = canMove ? [renameTo(path, 'tool_plan')] : [];
        yield {
          path,
          fixes,
          message:
            'Cohere may refuse text beside calls. Chatfile sends it as "tool_plan"; do the same in your own code.',
        };
      } else {
        yield {
          path,
          severity: 'error',
          fixes: [remove(path)],
          message: 'Mistral models of this generation refuse text beside calls. Remove the text, or use a newer model.',
        };
      }
    }
  },
};
