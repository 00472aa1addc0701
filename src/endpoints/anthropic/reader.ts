import { parseValue } from '../../json/parse';
import type { Path } from '../../json/path';
import { toJson, type JsonLike } from '../../json/value';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { CitedId } from '../reply-tags';
import type { Reply } from '../types';
import { argumentsText, listOf } from '../wire';
import { citedId, isHostedCall, type Citation } from './blocks';

interface Message {
  model?: unknown;
  content?: Block[] | null;
  stop_reason?: unknown;
  stop_details?: { explanation?: unknown } | null;
  container?: { id?: unknown } | null;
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
  id?: unknown;
  name?: unknown;
  input?: unknown;
  caller?: { type?: unknown } | null;
  partial_json?: unknown;
  citation?: Citation | null;
  citations?: Citation[] | null;
}

/** A block that has begun. */
interface OpenBlock {
  /** The citation's range grows with the block's text, because it covers the whole block and may arrive before the text. */
  cite?: { form: 'range'; start: number; end: number; ids: CitedId[] };
  start: number;
  call?: number;
  thought?: { type: 'thinking'; thinking: string; signature: string };
  /** A call that Anthropic runs itself, with as much of its input as has come. */
  hosted?: { block: Block; input: string };
}

const FINISH = new Map<unknown, Reply['finish']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'content_filter'],
  ['pause_turn', 'paused'],
]);

const textOr = (value: unknown): string => (typeof value === 'string' ? value : '');

/** `after` is the hash of the request's history, for a model that ties its thinking to it. */
export function readAnthropic(draft: ReplyDraft, after: string | undefined): PayloadReader {
  const blocks = new Map<unknown, OpenBlock>();
  const callers: JsonLike[] = [];

  const open = (block: Block, payloadText: string, path: Path, isWhole: boolean): OpenBlock => {
    const opened: OpenBlock = { start: draft.lengthOf('content') };
    // A streamed call begins with an empty `input`, and gets the real one in fragments.
    const hasInput = block.input !== undefined && (isWhole || Object.keys(block.input ?? {}).length > 0);
    const input = hasInput ? textOr(argumentsText(block.input, payloadText, [...path, 'input'])) : '';
    if (block.type === 'tool_use') {
      opened.call = draft.openCall();
      draft.addToCall(opened.call, { id: block.id, name: block.name, arguments: input });
      // If the model's own code made the call, the next request has to say so.
      const isFromCode = typeof block.caller?.type === 'string' && block.caller.type !== 'direct';
      callers.push(isFromCode ? (block.caller as JsonLike) : null);
      if (isFromCode) draft.signatures.set('callers', callers);
    } else if (block.type === 'thinking') {
      // Thinking must go back exactly as it came, whatever becomes of the copy that people read and edit.
      opened.thought = { type: 'thinking', thinking: '', signature: '' };
      draft.addBlock(opened.thought);
    } else if (typeof block.type === 'string' && block.type !== 'text') {
      // Redacted thinking, and the calls and results of Anthropic's own tools.
      draft.addBlock(block as JsonLike);
      draft.size += JSON.stringify(block).length;
      if (isHostedCall(block.type)) opened.hosted = { block, input };
    }
    if (after && textOr(block.type).endsWith('thinking')) draft.signatures.set('after', after);
    extend(draft, opened, block);
    return opened;
  };

  return (payload: Payload, text) => {
    const { index, content_block: block, delta } = payload;
    const message = payload.message ?? payload;
    const within = payload.message ? ['message', 'content'] : ['content'];
    listOf(message.content).forEach((whole, i) => close(draft, open(whole, text, [...within, i], true)));
    if (block) {
      blocks.set(index, open(block, text, ['content_block'], false));
    } else if (delta && payload.type === 'content_block_delta') {
      if (!blocks.has(index)) blocks.set(index, { start: draft.lengthOf('content') });
      return extend(draft, blocks.get(index)!, delta);
    } else if (payload.type === 'content_block_stop') {
      close(draft, blocks.get(index));
    }
    draft.setModel(message.model);
    if (message.usage) draft.setUsage(inputTokens(message.usage), message.usage.output_tokens);
    readEnd(draft, delta ?? message);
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
  if (block.hosted) {
    block.hosted.input += textOr(more.partial_json);
    draft.size += textOr(more.partial_json).length;
  }
  for (const citation of listOf(more.citation ?? more.citations)) {
    if (!block.cite) draft.cite('content', (block.cite = { form: 'range', start: block.start, end: 0, ids: [] }));
    block.cite.ids.push(citedId(citation));
    draft.size += textOr(citation.cited_text).length;
  }
  if (block.cite) block.cite.end = draft.lengthOf('content');
}

function close(draft: ReplyDraft, opened: OpenBlock | undefined): void {
  if (!opened?.hosted) return;
  const { block, input } = opened.hosted;
  block.input = parseValue(input) ?? toJson({});
  draft.addHostedCall(block.name, input);
}

function readEnd(draft: ReplyDraft, { stop_reason: reason, stop_details: details, container }: Message): void {
  if (typeof container?.id === 'string') draft.signatures.set('container', container.id);
  if (typeof details?.explanation === 'string') draft.explanation = details.explanation;
  if (reason === 'schema_enforcement_failed') draft.error = "the model's output did not fit its schema";
  else if (reason) draft.finish = FINISH.get(reason) ?? 'stop';
}

/** `input_tokens` leaves out what was read from or written to the cache. */
function inputTokens(usage: Record<string, unknown>): number | undefined {
  const cached = (Number(usage.cache_read_input_tokens) || 0) + (Number(usage.cache_creation_input_tokens) || 0);
  return typeof usage.input_tokens === 'number' ? usage.input_tokens + cached : undefined;
}
