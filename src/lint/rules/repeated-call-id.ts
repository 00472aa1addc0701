import type { ToolCall } from '../../chat/types';
import { calling, question, result } from '../examples';
import { newIdFix } from '../names';
import type { Rule } from '../types';
import { quote } from '../wording';

export const repeatedCallId: Rule = {
  id: 'repeated-call-id',
  severity: 'error',
  summary: 'Two calls have the same id.',
  explanation:
    'Within one turn, nothing says which result belongs to which call, and providers refuse it. In a later turn ' +
    'it is a warning: a result pairs with the nearest unanswered call, and Chatfile sends a new id, but some ' +
    'providers and templates mix the two up.',
  example: { messages: [question, calling(), result(), calling(), result()] },
  *check({ chat }) {
    const latest = new Map<string, ToolCall>();
    for (const call of chat.calls) {
      if (call.id === undefined) continue;
      const earlier = latest.get(call.id);
      latest.set(call.id, call);
      if (!earlier) continue;
      const isSameTurn = earlier.message === call.message;
      yield {
        path: [...call.path, 'id'],
        severity: isSameTurn ? undefined : 'warning',
        message: `${isSameTurn ? 'Another call in this turn' : 'An earlier call'} also has the id ${quote(call.id)}. Give each call its own.`,
        fixes: [newIdFix(chat, call, !isSameTurn)],
      };
    }
  },
};
