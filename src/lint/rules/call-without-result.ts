import { Written } from '../../endpoints/checking/written';
import { insertItems } from '../../json/edit';
import { valueAt } from '../../json/path';
import { pairingSeverity } from '../calls';
import { calling, question } from '../examples';
import type { NativeRequest } from '../requests';
import type { Finding, Fix, LintContext, Rule } from '../types';
import { quote } from '../wording';

const NOT_RUN = 'The call was not run.';
const ADD_RESULT = 'Add a result that says it was not run';

export const callWithoutResult: Rule = {
  id: 'call-without-result',
  severity: 'error',
  summary: 'The conversation goes on before a call has its result.',
  explanation:
    'Every call needs a `tool` message before the next turn. A chat that ends on a pending call is fine: Run ' +
    'answers it. For any other, Chatfile sends a result that says it was not run, but your own code will not. ' +
    "In a provider's own request, a call in the last turn needs its result too.",
  example: { messages: [question, calling(), { role: 'user', content: 'Never mind.' }] },
  *check(context) {
    const { chat, native } = context;
    if (native) {
      yield* inRequest(context, native);
      return;
    }
    const lastTurn = chat.messages.findLast(({ role }) => role !== 'tool' && role !== undefined);
    for (const call of chat.calls) {
      if (call.result || call.message === lastTurn) continue;
      const stub = {
        role: 'tool',
        tool_call_id: call.id,
        name: call.name,
        content: `{"error": "${NOT_RUN}"}`,
      };
      const after = call.message.calls.filter(({ ordinal, result }) => result && ordinal < call.ordinal).length;
      yield {
        path: [...call.path, 'id'],
        message: `This call of ${quote(call.name)} has no result before the next turn. Add a "tool" message for it, or remove the call.`,
        fixes: [
          {
            title: ADD_RESULT,
            safe: false,
            edits: (json) => insertItems(json, chat.messagesPath, [stub], call.message.index + 1 + after),
          },
        ],
      };
    }
  },
};

function* inRequest(context: LintContext, { body, check }: NativeRequest): Iterable<Finding> {
  const { chat, source, placeOf } = context;
  for (const call of chat.calls.filter(({ result }) => !result)) {
    const { path } = placeOf(call.path);
    const added = check.answer?.(body, new Written(valueAt(source.json.value, path), path), NOT_RUN);
    const fix: Fix | undefined = added && {
      title: ADD_RESULT,
      safe: false,
      edits: (json) => insertItems(json, added.list, [added.item], added.index),
    };
    yield {
      path: call.path,
      place: placeOf(call.id === undefined ? [...call.functionPath, 'name'] : [...call.path, 'id']),
      severity: pairingSeverity(context),
      message: `This call of ${quote(call.name)} has no result. Add one after it, or remove the call.`,
      fixes: fix ? [fix] : [],
    };
  }
}
