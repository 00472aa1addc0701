import { valueAt } from '../../json/path';
import { printAsText, printJson } from '../../json/print';
import { asObject, type JsonLike } from '../../json/value';
import { textOf } from '../../outgoing/pieces';
import { noteMovedSystem } from '../../outgoing/system';
import type { CacheMark, Outgoing, OutgoingAnswer, OutgoingResult, Part } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import type { History } from '../anthropic/history';
import { notBlank } from '../anthropic/sources';
import { textBesideMedia, untypedPart } from '../content';
import { turnItems } from '../turn-order';
import type { SourceBlocks } from './blocks';

type Turn = { role: 'user' | 'assistant'; content: JsonLike[] };

/** Only these take a result's `status`, and a result that is JSON rather than text. */
const TAKES_RICH_RESULTS = /claude|nova/;

/** Writes a chat's messages as Converse's blocks. */
export class MessageWriter {
  /** Converse refuses calls and results in a request that offers no tool, so they are then written in words. */
  private readonly usesWords: boolean;

  constructor(
    private readonly outgoing: Outgoing,
    private readonly target: Target,
    private readonly sources: SourceBlocks,
    private readonly history: History | undefined,
  ) {
    this.usesWords = outgoing.tools.length + outgoing.hostedTools.length === 0;
  }

  system(): JsonLike[] {
    noteMovedSystem(this.outgoing.messages, this.outgoing.adjustments);
    return this.outgoing.messages.flatMap((message) =>
      message.role === 'system' ? message.parts.flatMap((part) => this.part(part)) : [],
    );
  }

  /** Results go into the user's turn, and neighbouring messages of one role are joined into one turn. */
  turns(): Turn[] {
    const turns: Turn[] = [];
    const add = (role: Turn['role'], blocks: JsonLike[]): void => {
      if (blocks.length > 0 && turns.at(-1)?.role !== role) turns.push({ role, content: [] });
      for (const block of blocks) turns.at(-1)!.content.push(block);
      this.history?.add([role, blocks]);
    };
    if (this.outgoing.documents.length > 0) add('user', this.sources.documents());
    for (const message of this.outgoing.messages) {
      if (message.role === 'tool') add('user', [...this.result(message), ...this.cachePoint(message.cache)]);
      else if (message.role === 'assistant')
        add('assistant', [...this.answer(message), ...this.cachePoint(message.cache)]);
      else if (message.role === 'user')
        add(
          'user',
          message.parts.flatMap((part) => this.part(part)),
        );
    }
    return turns;
  }

  cachePoint(mark: CacheMark | undefined): JsonLike[] {
    return mark && this.target.profile.cacheMarks
      ? [{ cachePoint: { type: 'default', ttl: valueAt(mark, ['ttl']) } }]
      : [];
  }

  private part(part: Part): JsonLike[] {
    const blocks =
      part.type === 'text'
        ? textBlocks(textOf(part.pieces))
        : part.type === 'other'
          ? untypedPart(part, this.target.profile.otherParts, this.outgoing.adjustments)
          : this.sources.media(part);
    return [...blocks, ...this.cachePoint(part.cache)];
  }

  private answer(message: OutgoingAnswer): JsonLike[] {
    const { adjustments } = this.outgoing;
    const isStale = this.history?.outdates(message, this.target, adjustments);
    const text = textOf(message.content) || textOf(message.plan);
    // A request may not end in white space.
    const endsRequest = message === this.outgoing.messages.at(-1);
    return turnItems(message, endsRequest ? text.trimEnd() : text, this.target).flatMap((item): JsonLike[] => {
      if (item.type === 'text') return textBlocks(item.text);
      if (item.type === 'block') {
        const isReasoning = valueAt(item.block, ['reasoningContent']) !== undefined;
        return (isReasoning ? isStale : this.usesWords) ? [] : [item.block];
      }
      const { id, name, arguments: input, source } = item.call;
      if (!this.usesWords) return [{ toolUse: { toolUseId: id, name, input } }];
      adjustments.content(
        source.path,
        'Calls and results were sent as text: Bedrock takes none while no tool is offered.',
      );
      return [{ text: `(Called ${name} with ${printJson(input)})` }];
    });
  }

  private result(message: OutgoingResult): JsonLike[] {
    const text = textOf(message.content);
    const media = (): JsonLike[] => message.media.flatMap((part) => this.sources.media(part));
    if (this.usesWords) return [{ text: `(Result of ${message.name ?? 'the tool'}: ${text})` }, ...media()];

    const isRich = TAKES_RICH_RESULTS.test(this.target.model ?? '');
    const value = asObject(message.source.content);
    const isError = value?.size === 1 && Boolean(value.get('error'));
    // Search results may not stand beside any other kind of block.
    const content = isError || message.media.length > 0 ? [] : this.sources.result(message);
    if (message.media.length > 0) content.push(...textBlocks(textBesideMedia(message)), ...media());
    if (content.length === 0) {
      const isJson = isRich && value && !isError && text === printAsText(value);
      content.push(
        isJson ? { json: value } : { text: notBlank(isRich && isError ? printAsText(value.get('error')!) : text) },
      );
    }
    return [{ toolResult: { toolUseId: message.id, content, status: isRich && isError ? 'error' : undefined } }];
  }
}

/** A blank text block is refused. */
function textBlocks(text: string): JsonLike[] {
  return text.trim() === '' ? [] : [{ text }];
}
