import { readId } from '../../chat/messages';
import type { ToolCall } from '../../chat/types';
import { pairingSeverity } from '../calls';
import { calling, question, result } from '../examples';
import { remove, setKey } from '../fixes';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

export const resultWithoutCall: Rule = {
  id: 'result-without-call',
  severity: 'error',
  summary: 'A tool message answers no call.',
  explanation:
    'A result pairs with the nearest unanswered call that has its id or, without ids, by name and order. ' +
    'Providers refuse one that is left over.',
  example: { messages: [question, calling('call00001'), result('call00002')] },
  *check(context) {
    const { chat } = context;
    let unanswered: ToolCall[] = [];
    const seen = new Set<string | undefined>();
    for (const message of chat.messages) {
      if (message.role !== 'tool') {
        unanswered = message.calls.filter((call) => !call.result && call.id !== undefined).reverse();
        for (const call of message.calls) seen.add(call.id);
      }
      if (message.role !== 'tool' || message.answers) continue;
      const id = readId(message.raw.get('tool_call_id'));
      const path = [...message.path, 'tool_call_id'];
      const guess = unanswered.pop()?.id;
      const complaint =
        id === undefined
          ? 'No call is waiting for this result.'
          : seen.has(id)
            ? `The call ${quote(id)} has a result already.`
            : `No earlier call has the id ${quote(id)}.`;
      const advice = guessOr(guess, 'Add the call before it, or remove this message.');
      yield {
        path,
        severity: pairingSeverity(context),
        message: `${complaint} ${advice}`,
        fixes: [...(guess ? [setKey(path, guess)] : []), remove(message.path, 'Remove this result')],
      };
    }
  },
};
