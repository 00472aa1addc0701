import { insertItems } from '../../json/edit';
import { calling, question } from '../examples';
import type { Rule } from '../types';
import { quote } from '../wording';

export const callWithoutResult: Rule = {
  id: 'call-without-result',
  severity: 'error',
  summary: 'The conversation goes on before a call has its result.',
  explanation:
    'Every call needs a `tool` message before the next turn. A chat that ends on a pending call is fine: Run ' +
    'answers it. For any other, Chatfile sends a result that says it was not run, but your own code will not.',
  example: { messages: [question, calling(), { role: 'user', content: 'Never mind.' }] },
  *check({ chat }) {
    const lastTurn = chat.messages.findLast(({ role }) => role !== 'tool' && role !== undefined);
    for (const call of chat.calls) {
      if (call.result || call.message === lastTurn) continue;
      const stub = {
        role: 'tool',
        tool_call_id: call.id,
        name: call.name,
        content: '{"error": "The call was not run."}',
      };
      const after = call.message.calls.filter(({ ordinal, result }) => result && ordinal < call.ordinal).length;
      yield {
        path: [...call.path, 'id'],
        message: `This call of ${quote(call.name)} has no result before the next turn. Add a "tool" message for it, or remove the call.`,
        fixes: [
          {
            title: 'Add a result that says it was not run',
            safe: false,
            edits: (json) => insertItems(json, chat.messagesPath, [stub], call.message.index + 1 + after),
          },
        ],
      };
    }
  },
};
