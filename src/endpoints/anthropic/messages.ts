import { readMedia, splitDataUrl } from '../../chat/media';
import { valueAt } from '../../json/path';
import { asArray, asObject, asString, toJson, type Json, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { isTextPart, partsOf } from '../../outgoing/parts';
import { textOf } from '../../outgoing/pieces';
import { noteMovedSystem } from '../../outgoing/system';
import type {
  CacheMark,
  MediaPart,
  Outgoing,
  OutgoingAnswer,
  OutgoingInput,
  OutgoingMessage,
  OutgoingResult,
  Part,
} from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { otherPart } from '../content';
import { ownSignature } from '../signatures';
import { turnItems } from '../turn-order';
import { isThinking } from './blocks';
import type { History } from './history';
import type { AnthropicSources } from './sources';

type Turn = { role: 'user' | 'assistant' | 'system'; content: JsonLike[] };

/** The blocks that only Anthropic takes in a result. */
const OWN_RESULT_BLOCKS = ['tool_reference', 'browser_state'];

/** Writes the chat as Anthropic's `system` and `messages`. */
export class AnthropicMessages {
  private readonly adjustments: Adjustments;
  /** The system messages that go into the `system` field. */
  private readonly instructions: Set<OutgoingMessage>;

  constructor(
    private readonly outgoing: Outgoing,
    private readonly target: Target,
    private readonly sources: AnthropicSources,
    private readonly history: History | undefined,
  ) {
    this.adjustments = outgoing.adjustments;
    this.instructions = new Set(outgoing.messages.filter((message, i) => isSystem(message) && !this.staysInPlace(i)));
  }

  /** One text, unless it has cache marks, which only blocks can carry. */
  system(): JsonLike {
    noteMovedSystem(this.outgoing.messages, this.adjustments, (message) => this.instructions.has(message));
    const parts = [...this.instructions].filter(isSystem).flatMap(({ parts }) => parts);
    const texts = parts.filter((part) => part.type === 'text');
    for (const part of parts) if (part.type !== 'text') otherPart(part, [], this.adjustments);
    if (texts.some(({ cache }) => cache)) return texts.flatMap((part) => this.partBlocks(part));
    return texts.map(({ pieces }) => textOf(pieces)).join('\n\n');
  }

  /** Results go into the user's turn, and neighbouring messages of one role are joined into one turn. */
  turns(): Turn[] {
    const { messages, documents } = this.outgoing;
    const turns: Turn[] = [];
    const add = (role: Turn['role'], blocks: JsonLike[]): void => {
      if (blocks.length > 0 && turns.at(-1)?.role !== role) turns.push({ role, content: [] });
      for (const block of blocks) turns.at(-1)!.content.push(block);
      this.history?.add([role, blocks]);
    };
    if (documents.length > 0) add('user', this.sources.documents());
    for (const message of messages) {
      if (this.instructions.has(message)) continue;
      if (message.role === 'tool') add('user', [this.resultBlock(message)]);
      else if (message.role === 'assistant') add('assistant', this.answerBlocks(message));
      else
        add(
          message.role === 'user' ? 'user' : 'system',
          message.parts.flatMap((part) => this.partBlocks(part)),
        );
    }
    return turns;
  }

  /** From Claude 4.8 on, a system message may stand between the user's turn and the model's. */
  private staysInPlace(index: number): boolean {
    const { messages } = this.outgoing;
    if (claudeVersion(this.target.model) < 4.8) return false;
    const before = messages.slice(0, index).findLast((message) => !isSystem(message));
    const after = messages.slice(index).find((message) => !isSystem(message));
    return before !== undefined && before.role !== 'assistant' && (after?.role ?? 'assistant') === 'assistant';
  }

  private partBlocks(part: Part): JsonLike[] {
    if (part.type === 'text') return marked(textBlocks(textOf(part.pieces)), part.cache);
    if (part.type === 'image') return marked([{ type: 'image', source: sourceOf(part.url) }], part.cache);
    if (part.type === 'file') return marked(this.fileBlocks(part), part.cache);
    this.sources.skip(part.raw.get('type'));
    return marked(otherPart(part, this.target.profile.otherParts, this.adjustments), part.cache);
  }

  /** Anthropic reads PDFs and plain text. It cites either all the documents of a request or none. */
  private fileBlocks(part: MediaPart & { type: 'file' }): JsonLike[] {
    const { mediaType = 'application/pdf', data = '' } = splitDataUrl(part.url) ?? {};
    const isText = mediaType.startsWith('text/');
    if (!isText && mediaType !== 'application/pdf') {
      this.adjustments.content(part.path, `A file was left out: Anthropic reads PDFs and text, and not ${mediaType}.`);
      return [];
    }
    this.sources.skip('document');
    const citations = this.sources.cites ? { enabled: true } : undefined;
    if (part.raw.get('type') === 'document')
      return [{ ...Object.fromEntries(part.raw), ...(citations && { citations }) }];
    const source = isText
      ? { type: 'text', media_type: 'text/plain', data: Buffer.from(data, 'base64').toString() }
      : sourceOf(part.url);
    return [{ type: 'document', source, title: part.name, citations }];
  }

  private answerBlocks(message: OutgoingAnswer): JsonLike[] {
    const { target, history } = this;
    const isStale = history?.outdates(message, target, this.adjustments);
    const callers = asArray(ownSignature(message, target, 'callers'));
    const items = turnItems(message, textOf(message.content) || textOf(message.plan), target);
    const blocks = items.flatMap((item): JsonLike[] => {
      if (item.type === 'block') return isStale && isThinking(typeOf(item.block)) ? [] : [item.block];
      // A request may not end in white space.
      const endsRequest = item === items.at(-1) && message === this.outgoing.messages.at(-1);
      if (item.type === 'text') return textBlocks(endsRequest ? item.text.trimEnd() : item.text);
      const { id, name, arguments: input } = item.call;
      return [{ type: 'tool_use', id, name, input, caller: callers?.[message.calls.indexOf(item.call)] ?? undefined }];
    });
    return marked(blocks, message.cache);
  }

  private resultBlock(message: OutgoingResult): JsonLike {
    const value = asObject(message.source.content);
    const error = value?.size === 1 ? value.get('error') : undefined;
    return {
      type: 'tool_result',
      tool_use_id: message.id,
      content: error ? textOf(message.content) : this.resultContent(message),
      is_error: error ? true : undefined,
      cache_control: message.cache,
    };
  }

  private resultContent(message: OutgoingResult): JsonLike {
    const written = asArray(message.source.content) ?? [];
    if (message.media.length === 0 && !written.some(isOwnResultBlock)) {
      const citable = this.sources.result(message);
      return citable.length > 0 ? citable : textOf(message.content);
    }
    // The result as a whole carries the cache mark.
    const blocksOf = (part: Part): JsonLike[] => this.partBlocks({ ...part, cache: undefined });
    const isBlock = (part: Json): boolean =>
      isTextPart(part) || isOwnResultBlock(part) || readMedia(part) !== undefined;
    const keepsParts = written.length > 0 && written.every(isBlock) && !this.outgoing.asksForTags;
    if (keepsParts) return partsOf(message.source).flatMap(blocksOf);
    return [...textBlocks(textOf(message.content)), ...message.media.flatMap(blocksOf)];
  }
}

function isSystem(message: OutgoingMessage): message is OutgoingInput {
  return message.role === 'system' || message.role === 'developer';
}

function typeOf(block: Json): string {
  return asString(valueAt(block, ['type'])) ?? '';
}

function isOwnResultBlock(part: Json): boolean {
  const type = typeOf(part);
  const hasSource = valueAt(part, ['source', 'type']) !== undefined;
  return OWN_RESULT_BLOCKS.includes(type) || (hasSource && (type === 'document' || type === 'image'));
}

/** A blank text block is refused. */
function textBlocks(text: string): JsonLike[] {
  return text.trim() === '' ? [] : [{ type: 'text', text }];
}

function sourceOf(url: string): JsonLike {
  const embedded = splitDataUrl(url);
  return embedded ? { type: 'base64', media_type: embedded.mediaType, data: embedded.data } : { type: 'url', url };
}

/** Puts the mark on the last block. Thinking cannot carry one. */
function marked(blocks: JsonLike[], cache: CacheMark | undefined): JsonLike[] {
  const last = cache && asObject(toJson(blocks.at(-1) ?? null));
  return last && !isThinking(typeOf(last)) ? blocks.with(-1, new Map(last).set('cache_control', cache)) : blocks;
}
