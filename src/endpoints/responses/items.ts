import { splitDataUrl } from '../../chat/media';
import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asArray, asObject, type Json, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer, OutgoingResult, Part } from '../../outgoing/types';
import type { Profile, Target } from '../../profiles/types';
import { otherPart } from '../content';
import { ownSignature } from '../signatures';
import { turnItems, type TurnItem } from '../turn-order';
import { BETWEEN_MESSAGES } from './turn';

/** The conversation as `input`, where each call, result and piece of reasoning is an item of its own. */
export function inputItems({ messages, adjustments }: Outgoing, target: Target): JsonLike[] {
  return messages.flatMap((message): JsonLike[] => {
    if (message.role === 'assistant') return answerItems(message, target);
    if (message.role !== 'tool')
      return [{ role: message.role, content: contentOf(message.parts, target.profile, adjustments) }];
    const output = contentOf(resultParts(message), target.profile, adjustments);
    return [{ type: 'function_call_output', call_id: message.id, output }];
  });
}

/** The text of a result that holds nothing but images and files only says that they are attached. */
function resultParts({ content, media, source }: OutgoingResult): Part[] {
  const isAllMedia = media.length > 0 && media.length === asArray(source.content)?.length;
  return isAllMedia ? media : [{ type: 'text', pieces: content }, ...media];
}

function contentOf(parts: Part[], profile: Profile, adjustments: Adjustments): JsonLike {
  if (parts.length <= 1 && parts.every((part) => part.type === 'text')) return textOf(parts[0]?.pieces ?? []);
  return parts.flatMap((part): JsonLike[] => {
    if (part.type === 'text') return [{ type: 'input_text', text: textOf(part.pieces) }];
    if (part.type === 'image') return [{ type: 'input_image', image_url: part.url, detail: part.detail ?? 'auto' }];
    if (part.type === 'file' && !splitDataUrl(part.url)) return [{ type: 'input_file', file_url: part.url }];
    if (part.type === 'file')
      return [{ type: 'input_file', filename: part.name ?? 'document.pdf', file_data: part.url }];
    const file = part.raw.get('type') === 'file' && asObject(part.raw.get('file'));
    if (file) return [new Map<string, Json>([['type', 'input_file'], ...file])];
    return otherPart(part, profile.otherParts, adjustments);
  });
}

function answerItems(message: OutgoingAnswer, target: Target): JsonLike[] {
  const items = turnItems(message, textOf(message.content) || textOf(message.plan), target);
  const signedCalls = asArray(ownSignature(message, target, 'calls'));
  const marks = items.flatMap((item) => (item.type === 'block' && isMark(item) ? item.block : []));
  const sent = items.filter((item) => !isMark(item));
  // Marks are matched from the end. Text that was edited into one piece so takes the phase of its last part.
  let textsLeft = sent.filter(({ type }) => type === 'text').length;
  let followsText = false;

  return sent.map((item, i): JsonLike => {
    if (item.type === 'block') return withoutLoneId(item.block, sent[i + 1]);
    if (item.type === 'call') {
      const { id, name, arguments: args } = item.call;
      const namespace = valueAt(signedCalls, [message.calls.indexOf(item.call), 'namespace']);
      return { type: 'function_call', call_id: id, name, namespace, arguments: printJson(args) };
    }
    const isParted = followsText && item.text.startsWith(BETWEEN_MESSAGES);
    followsText = true;
    const phase = valueAt(marks.at(-textsLeft--), ['phase']);
    return { role: 'assistant', content: isParted ? item.text.slice(BETWEEN_MESSAGES.length) : item.text, phase };
  });
}

function isMark(item: TurnItem): boolean {
  return item.type === 'block' && valueAt(item.block, ['type']) === 'message';
}

/**
 * OpenAI refuses reasoning that has its id unless the next item has its own too. Messages and calls are sent without
 * theirs, since people edit them.
 */
function withoutLoneId(block: Json, next: TurnItem | undefined): JsonLike {
  const item = asObject(block);
  const isPaired = next?.type === 'block' && valueAt(next.block, ['type']) !== 'reasoning';
  if (item?.get('type') !== 'reasoning' || !item.has('encrypted_content') || isPaired) return block;
  return new Map([...item].filter(([key]) => key !== 'id'));
}
