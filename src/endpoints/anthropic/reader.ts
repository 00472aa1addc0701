import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { Reply } from '../types';
import { argumentsText, listOf } from '../wire';
import { anthropicId } from './sources';

interface Message {
  model?: unknown;
  content?: Block[] | null;
  stop_reason?: unknown;
  usage?: Record<string, unknown> | null;
}

interface Payload extends Message {
  type?: unknown;
  index?: unknown;
  message?: Message | null;
  content_block?: Block | null;
  delta?: (Block & Message) | null;
}

/** A block, or more of one. */
interface Block {
  type?: unknown;
  text?: unknown;
  thinking?: unknown;
  signature?: unknown;
  data?: unknown;
  id?: unknown;
  name?: unknown;
  input?: unknown;
  partial_json?: unknown;
  citation?: Citation | null;
  citations?: Citation[] | null;
}

interface Citation {
  document_index?: unknown;
  search_result_index?: unknown;
}

/** A block that has begun. */
interface OpenBlock {
  /** It grows with the block's text, because a citation covers all of it and may come first. */
  cite?: { form: 'range'; start: number; end: number; ids: string[] };
  start: number;
  call?: number;
  thought?: { type: 'thinking'; thinking: string; signature: string };
}

const FINISH = new Map<unknown, Reply['finish']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'content_filter'],
]);

const textOr = (value: unknown): string => (typeof value === 'string' ? value : '');

/** `after` is the hash of the request's history, for a model that ties its thinking to it. */
export function readAnthropic(draft: ReplyDraft, after: string | undefined): PayloadReader {
  const blocks = new Map<unknown, OpenBlock>();

  const open = (block: Block, input: unknown): OpenBlock => {
    const opened: OpenBlock = { start: draft.lengthOf('content') };
    if (block.type === 'tool_use') {
      opened.call = draft.openCall();
      draft.addToCall(opened.call, { id: block.id, name: block.name, arguments: input });
    } else if (block.type === 'thinking' || block.type === 'redacted_thinking') {
      if (block.type === 'thinking') opened.thought = { type: 'thinking', thinking: '', signature: '' };
      // Thinking must go back exactly as it came, whatever becomes of the copy that people read and edit.
      draft.addBlock(opened.thought ?? { type: block.type, data: textOr(block.data) });
      if (after) draft.signatures.set('after', after);
    }
    extend(draft, opened, block);
    return opened;
  };

  return (payload: Payload, text) => {
    const { index, content_block: block, delta } = payload;
    const { model, usage, content } = payload.message ?? payload;
    listOf(content).forEach((whole, i) => open(whole, argumentsText(whole.input, text, ['content', i, 'input'])));
    if (block) {
      // A streamed call begins with an empty `input`, and gets the real one in fragments.
      const hasInput = Object.keys(block.input ?? {}).length > 0;
      blocks.set(index, open(block, hasInput ? argumentsText(block.input, text, ['content_block', 'input']) : ''));
    } else if (delta && payload.type === 'content_block_delta') {
      if (!blocks.has(index)) blocks.set(index, open({}, ''));
      extend(draft, blocks.get(index)!, delta);
    }
    draft.setModel(model);
    if (usage) draft.setUsage(inputTokens(usage), usage.output_tokens);
    const reason = (delta ?? payload).stop_reason;
    if (reason === 'schema_enforcement_failed') draft.error = "the model's output did not fit its schema";
    else if (reason) draft.finish = FINISH.get(reason) ?? 'stop';
  };
}

function extend(draft: ReplyDraft, block: OpenBlock, more: Block): void {
  draft.addText('content', more.text);
  draft.addText('reasoning', more.thinking);
  if (block.thought) {
    block.thought.thinking += textOr(more.thinking);
    block.thought.signature += textOr(more.signature);
  }
  if (block.call !== undefined && more.partial_json) draft.addToCall(block.call, { arguments: more.partial_json });
  for (const { document_index: inDocuments, search_result_index: inResults } of listOf(
    more.citation ?? more.citations,
  )) {
    if (!block.cite) draft.cite('content', (block.cite = { form: 'range', start: block.start, end: 0, ids: [] }));
    block.cite.ids.push(
      inResults === undefined ? anthropicId('document', inDocuments) : anthropicId('search_result', inResults),
    );
  }
  if (block.cite) block.cite.end = draft.lengthOf('content');
}

/** `input_tokens` leaves out what was read from or written to the cache. */
function inputTokens(usage: Record<string, unknown>): number | undefined {
  const cached = (Number(usage.cache_read_input_tokens) || 0) + (Number(usage.cache_creation_input_tokens) || 0);
  return typeof usage.input_tokens === 'number' ? usage.input_tokens + cached : undefined;
}
