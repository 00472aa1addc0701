import { asObject, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf, textsOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer, OutgoingResult, Part } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { otherPart } from '../content';
import { ownSignature } from '../signatures';
import { turnItems } from '../turn-order';
import type { History } from './history';
import type { AnthropicSources } from './sources';

type Turn = { role: 'user' | 'assistant'; content: JsonLike[] };

/** System text has a field of its own. */
export function systemText({ messages }: Outgoing): string {
  const instructions = messages.filter(({ role }) => role === 'system' || role === 'developer');
  return instructions.flatMap(textsOf).map(textOf).join('\n\n');
}

/** Results are the user's, and neighbours of one role make one turn. */
export function anthropicMessages(
  { messages, documents, adjustments }: Outgoing,
  target: Target,
  sources: AnthropicSources,
  history: History | undefined,
): Turn[] {
  const turns: Turn[] = [];
  const add = (role: Turn['role'], blocks: JsonLike[]): void => {
    if (blocks.length > 0 && turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    for (const block of blocks) turns.at(-1)!.content.push(block);
    history?.add([role, blocks]);
  };
  const blocksOf = (part: Part): JsonLike[] => partBlocks(part, target, sources, adjustments);
  if (documents.length > 0) add('user', sources.documents());
  for (const message of messages) {
    if (message.role === 'user') add('user', message.parts.flatMap(blocksOf));
    else if (message.role === 'tool') add('user', [resultBlock(message, sources)]);
    else if (message.role === 'assistant') add('assistant', answerBlocks(message, target, history, adjustments));
  }
  return turns;
}

/** A blank text block is refused. */
function textBlocks(text: string): JsonLike[] {
  return text.trim() === '' ? [] : [{ type: 'text', text }];
}

function partBlocks(part: Part, { profile }: Target, sources: AnthropicSources, adjustments: Adjustments): JsonLike[] {
  if (part.type === 'text') return textBlocks(textOf(part.pieces));
  if (part.type !== 'image') {
    sources.skip(part.raw.get('type'));
    return otherPart(part, profile.otherParts, adjustments);
  }
  const [header, mediaType] = /^data:([^;,]+)[^,]*;base64,/.exec(part.url) ?? [];
  const source = header
    ? { type: 'base64', media_type: mediaType, data: part.url.slice(header.length) }
    : { type: 'url', url: part.url };
  return [{ type: 'image', source }];
}

function answerBlocks(
  message: OutgoingAnswer,
  target: Target,
  history: History | undefined,
  adjustments: Adjustments,
): JsonLike[] {
  const after = ownSignature(message, target, 'after');
  const isStale = history && after && after !== history.digest();
  if (isStale) {
    adjustments.content(
      message.source.path,
      "The model's earlier thinking was left out: what came before it has changed, so Anthropic would refuse it.",
    );
  }
  const text = textOf(message.content) || textOf(message.plan);
  // A message to continue may not end in white space.
  return turnItems(message, message.prefix ? text.trimEnd() : text, target).flatMap((item): JsonLike[] => {
    if (item.type === 'block') return isStale ? [] : [item.block];
    if (item.type === 'text') return textBlocks(item.text);
    const { id, name, arguments: input } = item.call;
    return [{ type: 'tool_use', id, name, input }];
  });
}

function resultBlock(message: OutgoingResult, sources: AnthropicSources): JsonLike {
  const value = asObject(message.source.content);
  const isError = value?.size === 1 && Boolean(value.get('error'));
  const citable = isError ? [] : sources.result(message);
  const content = citable.length > 0 ? citable : textOf(message.content);
  return { type: 'tool_result', tool_use_id: message.id, content, is_error: isError || undefined };
}
