import { readId } from '../../chat/messages';
import { acceptedIds } from '../../outgoing/call-ids';
import { MISTRAL_CALL_ID } from '../../profiles/profiles';
import { calling, question, result } from '../examples';
import { safely, setKey } from '../fixes';
import { newIdFix } from '../names';
import type { Rule } from '../types';
import { quote } from '../wording';

export const invalidCallId: Rule = {
  id: 'invalid-call-id',
  severity: 'warning',
  summary: "A call's id is missing, or in a form that the provider refuses.",
  explanation:
    "Mistral's models take exactly nine letters or digits, on any host; OpenAI takes at most 40 characters. Every " +
    'API needs an id on each call and result. Chatfile maps ids on the way out and leaves the file alone, but ' +
    'your own code will meet this.',
  example: { endpoint: 'mistral', messages: [question, calling('call_1'), result('call_1')] },
  *check({ chat, target, native }) {
    if (!target || chat.calls.length === 0 || target.profile.sendsPrompt || target.profile.runsIn) return;
    const accepted = acceptedIds(chat, target.profile, target.model);
    const isMistral = accepted === MISTRAL_CALL_ID;
    const who = isMistral ? 'Mistral' : target.profile.title;
    for (const call of chat.calls) {
      const { id, result } = call;
      const path = [...call.path, 'id'];
      if (native) {
        // Its protocol's own check knows whether an id is needed.
        if (
          id === undefined ||
          target.profile.takesAnyCallId ||
          !target.profile.callId ||
          target.profile.callId.test(id)
        )
          continue;
        const message = `${target.profile.title} takes only ids that match ${target.profile.callId.source}. Change it.`;
        yield { path, severity: 'error', message, fixes: [newIdFix(chat, call, true)] };
      } else if (id === undefined) {
        yield {
          path,
          message: `${who} needs an id on each call. Chatfile makes one up; add it for your own code.`,
          fixes: [newIdFix(chat, call, true)],
        };
      } else if (accepted && !accepted.test(id) && (isMistral || !target.profile.takesAnyCallId)) {
        const rule = isMistral
          ? 'takes only ids of exactly 9 letters or digits'
          : `takes only ids that match ${accepted.source}`;
        yield {
          path,
          message: `${who} ${rule}. Chatfile sends another in place of ${quote(id)}; change it for your own code.`,
          fixes: [newIdFix(chat, call, true)],
        };
      } else if (result && readId(result.raw.get('tool_call_id')) === undefined) {
        const link = [...result.path, 'tool_call_id'];
        yield {
          path: link,
          message: `${who} needs "tool_call_id" on each result. Chatfile adds it; do so for your own code.`,
          fixes: [safely(setKey(link, id))],
        };
      }
    }
  },
};
