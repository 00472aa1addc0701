import type { Outgoing } from '../../outgoing/types';
import type { ReplyDraft } from '../draft';
import { truncationOf } from '../openai/truncation';
import type { PayloadReader } from '../protocol';
import { argumentsText, listOf } from '../wire';

/** A line of a stream, or a whole reply. */
interface ChatReply {
  model?: unknown;
  message?: {
    content?: unknown;
    thinking?: unknown;
    tool_calls?: { id?: unknown; function?: { name?: unknown; arguments?: unknown } | null }[] | null;
  } | null;
  done?: unknown;
  done_reason?: unknown;
  prompt_eval_count?: unknown;
  eval_count?: unknown;
}

export function readChatReply(draft: ReplyDraft, outgoing: Outgoing): PayloadReader {
  return (reply: ChatReply, text) => {
    const { message } = reply;
    draft.addText('reasoning', message?.thinking);
    draft.addText('content', message?.content);
    // A call always comes whole.
    listOf(message?.tool_calls).forEach(({ id, function: called }, i) => {
      const args = argumentsText(called?.arguments, text, ['message', 'tool_calls', i, 'function', 'arguments']);
      draft.addToCall(draft.openCall(), { id, name: called?.name, arguments: args });
    });
    if (reply.done !== true) return;
    draft.setModel(reply.model);
    draft.setUsage(reply.prompt_eval_count, reply.eval_count);
    draft.finish = reply.done_reason === 'length' ? 'length' : 'stop';
    // Versions that are older than `truncate` ignore it.
    draft.flaw = truncationOf(outgoing, reply.prompt_eval_count);
  };
}
