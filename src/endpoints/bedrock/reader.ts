import type { SourceReport } from '../../citations/reported';
import { parseValue } from '../../json/parse';
import { printJson } from '../../json/print';
import type { JsonLike } from '../../json/value';
import { anthropicId } from '../anthropic/sources';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { Reply } from '../types';
import { argumentsText, listOf } from '../wire';

/** A whole reply, or one event under its name. */
interface Payload extends Ending {
  output?: { message?: { content?: Block[] | null } | null } | null;
  contentBlockStart?: { contentBlockIndex?: unknown; start?: Block | null };
  contentBlockDelta?: { contentBlockIndex?: unknown; delta?: Delta | null };
  messageStop?: Ending;
  metadata?: Ending;
}

interface Ending {
  stopReason?: unknown;
  usage?: Record<string, number | undefined> | null;
}

interface Block {
  text?: unknown;
  toolUse?: { toolUseId?: string; name?: string; type?: string; input?: JsonLike };
  toolResult?: Record<string, JsonLike>;
  reasoningContent?: Reasoning & { reasoningText?: Reasoning };
  citationsContent?: { content?: { text?: unknown }[] | null; citations?: Citation[] | null };
}

interface Delta {
  text?: unknown;
  toolUse?: { input?: string };
  toolResult?: JsonLike[];
  reasoningContent?: Reasoning;
  citation?: Citation;
}

interface Reasoning {
  text?: string;
  signature?: string;
  redactedContent?: string;
}

export interface Citation {
  title?: string;
  sourceContent?: { text?: string }[] | null;
  location?: Record<string, Location | undefined> | null;
}

interface Location {
  documentIndex?: number;
  searchResultIndex?: number;
  start?: number;
  url?: string;
  domain?: string;
}

const FINISH = new Map<unknown, Reply['finish']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['content_filtered', 'content_filter'],
  ['guardrail_intervened', 'content_filter'],
  ['refusal', 'content_filter'],
]);

/** `after` is the hash of the request's history, for a model that ties its reasoning to it. */
export function readConverse(draft: ReplyDraft, after?: string): PayloadReader {
  const blocks = new Map<unknown, BlockReader>();
  const blockAt = (index: unknown): BlockReader =>
    blocks.get(index) ?? blocks.set(index, new BlockReader(draft, after)).get(index)!;

  return (payload: Payload, text) => {
    const { output, contentBlockStart: start, contentBlockDelta: delta } = payload;
    if (delta?.delta) return blockAt(delta.contentBlockIndex).extend(delta.delta);
    if (start?.start) return blockAt(start.contentBlockIndex).open(start.start, '');
    listOf(output?.message?.content).forEach((block, i) => {
      const path = ['output', 'message', 'content', i, 'toolUse', 'input'];
      blockAt(i).open(block, argumentsText(block.toolUse?.input, text, path));
    });
    const { stopReason, usage } = payload.messageStop ?? payload.metadata ?? payload;
    if (usage) {
      const cached = (usage.cacheReadInputTokens ?? 0) + (usage.cacheWriteInputTokens ?? 0);
      draft.setUsage((usage.inputTokens ?? 0) + cached, usage.outputTokens);
    }
    if (typeof stopReason !== 'string') return;
    blocks.forEach((block) => block.close());
    blocks.clear();
    if (stopReason.startsWith('malformed_')) draft.error = stopReason;
    else draft.finish = FINISH.get(stopReason) ?? 'stop';
  };
}

/** Reads one block of the reply, whole or as it grows. A stream gives text and reasoning with no start. */
class BlockReader {
  private readonly start: number;
  private readonly citations: Citation[] = [];
  private end: number;
  private call: number | undefined;
  private readonly thought = { text: '', signature: '' };
  /** A call that Amazon runs itself, with the text of its input so far, or that call's result. */
  private hostedCall: { toolUse: NonNullable<Block['toolUse']>; input: string } | undefined;
  private hostedResult: JsonLike[] | undefined;

  constructor(
    private readonly draft: ReplyDraft,
    private readonly after: string | undefined,
  ) {
    this.start = this.end = draft.lengthOf('content');
  }

  open(block: Block, input: unknown): void {
    const { draft } = this;
    const { text, toolUse, toolResult, reasoningContent: reasoning, citationsContent: cited } = block;
    if (toolUse?.type === 'server_tool_use') {
      this.hostedCall = { toolUse, input: '' };
      draft.addBlock({ toolUse });
    } else if (toolUse) {
      this.call = draft.openCall();
      draft.addToCall(this.call, { id: toolUse.toolUseId, name: toolUse.name, arguments: input });
    } else if (toolResult) {
      this.hostedResult = [];
      draft.addBlock({ toolResult: { content: this.hostedResult, ...toolResult } });
    } else if (cited) {
      for (const piece of listOf(cited.content)) this.extend(piece);
      this.citations.push(...listOf(cited.citations));
    } else if (text !== undefined || reasoning) {
      this.extend({ text, reasoningContent: reasoning?.reasoningText ?? reasoning });
    } else if (!('cachePoint' in block) && input !== '') {
      draft.addBlock(block as JsonLike);
    }
  }

  extend({ text, toolUse, toolResult, reasoningContent, citation }: Delta): void {
    const { draft } = this;
    if (text) {
      draft.addText('content', text);
      this.end = draft.lengthOf('content');
    }
    if (toolUse && this.call !== undefined) draft.addToCall(this.call, { arguments: toolUse.input });
    if (toolUse && this.hostedCall) this.hostedCall.input += toolUse.input ?? '';
    if (toolResult) this.hostedResult?.push(...toolResult);
    if (reasoningContent) this.reason(reasoningContent);
    if (citation) this.citations.push(citation);
  }

  close(): void {
    const { draft, hostedCall, start, end } = this;
    if (hostedCall) {
      hostedCall.toolUse.input ??= parseValue(hostedCall.input) ?? {};
      draft.addHostedCall(hostedCall.toolUse.name, printJson(hostedCall.toolUse.input));
    }
    const ids = this.citations.map(sourceOf);
    if (ids.length === 0) return;
    // Claude's citation covers its block. Nova's is a block with no text, after the claim.
    draft.cite('content', end > start ? { form: 'range', start, end, ids } : { form: 'point', at: start, ids });
  }

  /** Only signed reasoning is kept to be sent back. Models that sign none, such as DeepSeek's, refuse it in a request. */
  private reason({ text = '', signature = '', redactedContent }: Reasoning): void {
    const { draft, thought } = this;
    draft.addText('reasoning', text);
    if (redactedContent) draft.addBlock({ reasoningContent: { redactedContent } });
    if (signature && !thought.signature) draft.addBlock({ reasoningContent: { reasoningText: thought } });
    if (this.after && (signature || redactedContent)) draft.signatures.set('after', this.after);
    thought.text += text;
    thought.signature += signature;
  }
}

/** `id` names a block of the request. If that is an attached file, and none of the chat's items, the rest describes it. */
export function sourceOf({
  title,
  sourceContent,
  location,
}: Citation): SourceReport & { id?: string; title?: string; text: string } {
  const text = listOf(sourceContent)
    .map((piece) => piece.text ?? '')
    .join('');
  const { web, searchResultLocation: result, ...others } = location ?? {};
  if (web) return { type: 'web', url: web.url, title: title ?? web.domain, text };
  const id = result
    ? anthropicId('search_result', result.searchResultIndex ?? 0)
    : anthropicId('document', Object.values(others)[0]?.documentIndex ?? 0);
  return { type: 'file', id, title, text, page: others.documentPage?.start };
}
