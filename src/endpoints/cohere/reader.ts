import { cohereCitedKind } from '../../citations/vendor-citations';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import { argumentsText, listOf } from '../wire';

/** A whole reply has these at its top, and an event under `delta`, with one item where the whole has a list. */
interface Content {
  finish_reason?: unknown;
  usage?: { tokens?: Tokens; billed_units?: Tokens } | null;
  message?: {
    content?: Several<{ text?: unknown; thinking?: unknown }>;
    tool_plan?: unknown;
    tool_calls?: Several<{ id?: unknown; function?: { name?: unknown; arguments?: unknown } }>;
    citations?: Several<Citation>;
  } | null;
}

type Several<Item> = Item | Item[] | null;
type Tokens = { input_tokens?: unknown; output_tokens?: unknown } | null;
type Payload = Content & { index?: unknown; delta?: Content | null };

interface Citation {
  start?: unknown;
  end?: unknown;
  text?: unknown;
  type?: unknown;
  content_index?: unknown;
  sources?: { id?: unknown }[] | null;
}

export function readCohere(draft: ReplyDraft): PayloadReader {
  const calls = new Map<unknown, number>();
  /** Where each content block starts in its kind's text. */
  const blocks = new Map<string, number>();
  return (payload: Payload, text) => {
    const { message, usage, finish_reason: reason } = payload.delta ?? payload;
    const indexOf = (position: number): unknown => (payload.delta ? (payload.index ?? 0) : position);
    draft.addText('plan', message?.tool_plan);
    listOf(message?.content).forEach((block, i) => {
      const kind = typeof block.thinking === 'string' ? 'reasoning' : 'content';
      const key = `${kind} ${Number(indexOf(i))}`;
      if (!blocks.has(key)) blocks.set(key, draft.lengthOf(kind));
      if (kind === 'reasoning') draft.signatures.set('thinking', true);
      draft.addText(kind, block.thinking ?? block.text);
    });
    listOf(message?.tool_calls).forEach(({ id, function: more }, i) => {
      if (!calls.has(indexOf(i)) || (id && more?.name)) calls.set(indexOf(i), draft.openCall());
      const args = argumentsText(more?.arguments, text, ['message', 'tool_calls', i, 'function', 'arguments']);
      draft.addToCall(calls.get(indexOf(i))!, { id, name: more?.name, arguments: args });
    });
    for (const citation of listOf(message?.citations)) {
      const kind = cohereCitedKind(citation.type);
      draft.cite(kind, {
        form: 'quote',
        block: blocks.get(`${kind} ${Number(citation.content_index ?? 0)}`) ?? 0,
        start: Number(citation.start) || 0,
        end: Number(citation.end) || 0,
        quote: typeof citation.text === 'string' ? citation.text : undefined,
        ids: listOf(citation.sources).map(({ id }) => String(id)),
      });
    }
    // `tokens` counts the hidden preamble too, as other APIs' usage does.
    const tokens = usage?.tokens ?? usage?.billed_units;
    draft.setUsage(tokens?.input_tokens, tokens?.output_tokens);
    if (typeof reason !== 'string') return;
    if (/^(?:ERROR|TIMEOUT)/.test(reason)) draft.error = `the model ended with ${reason}`;
    else draft.finish = reason === 'MAX_TOKENS' ? 'length' : 'stop';
  };
}
