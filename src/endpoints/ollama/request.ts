import { splitDataUrl } from '../../chat/media';
import type { Chat } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asObject, type Json, type JsonLike, type JsonObject } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingMessage, Part } from '../../outgoing/types';
import type { Profile, Target } from '../../profiles/types';
import { otherPart } from '../content';
import { groundNatively } from '../openai/settings';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, schemaOf, take } from '../settings';
import { functionTools, type SentMessage } from '../tools';
import { readChatReply } from './reader';

/** The settings that stand beside `messages`. All others go into `options`. */
const TOP_LEVEL = ['logprobs', 'top_logprobs'];

export function buildChat(chat: Chat, outgoing: Outgoing, { profile, model }: Target): Translation {
  const body: Body = new Map();
  if (model !== undefined) body.set('model', model);
  const messages = outgoing.messages.map((message) => sentMessage(message, outgoing.adjustments));
  body.set('messages', messages);
  const tools = functionTools(outgoing, profile);
  if (tools.length > 0) body.set('tools', tools);
  // By default, Ollama makes room by dropping old messages before it answers, and old tokens while it does.
  // It also streams unless it is told not to.
  const settings = ownSettings(chat, outgoing, profile).set('truncate', false).set('shift', false).set('stream', false);
  return { body, settings, mergesExtraBody: true, reader: (draft) => readChatReply(draft, outgoing) };
}

function sentMessage(message: OutgoingMessage, adjustments: Adjustments): SentMessage {
  const { role } = message;
  if (role === 'tool')
    return { role, tool_call_id: message.id, tool_name: message.name, content: textOf(message.content) };
  if (role === 'assistant') {
    const calls = message.calls.map(({ id, name, arguments: args }) => ({ id, function: { name, arguments: args } }));
    return {
      role,
      content: textOf(message.content) || textOf(message.plan),
      thinking: textOf(message.reasoning) || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
  }
  const texts = message.parts.flatMap((part) => (part.type === 'text' ? textOf(part.pieces) : []));
  const images = message.parts.flatMap((part) => imagesOf(part, adjustments));
  return { role, content: texts.join('\n'), images: images.length > 0 ? images : undefined };
}

/** Ollama takes a recording of sound in `images` too. */
function imagesOf(part: Part, adjustments: Adjustments): JsonLike[] {
  if (part.type === 'text') return [];
  const data = part.type === 'image' ? splitDataUrl(part.url)?.data : valueAt(part.raw, ['input_audio', 'data']);
  if (data) return [data];
  if (part.type !== 'image') return otherPart(part, [], adjustments);
  adjustments.content(part.path, 'An image was left out: Ollama takes only data: URLs.');
  return [];
}

function ownSettings(chat: Chat, outgoing: Outgoing, profile: Profile): JsonObject {
  const options = acceptedSettings(chat, profile, outgoing.adjustments);
  if (outgoing.grounding === 'native') groundNatively(chat, outgoing, profile, options);
  const settings = new Map<string, Json | undefined>(TOP_LEVEL.map((key) => [key, take(options, key)]));
  settings.set('format', formatOf(take(options, 'response_format')));
  const reasoning = take(options, 'reasoning');
  const effort = take(options, 'reasoning_effort') ?? valueAt(reasoning, ['effort']) ?? reasoning;
  settings.set('think', effort === 'none' ? false : asObject(effort) ? true : effort);
  settings.set('options', options.size > 0 ? options : undefined);
  return new Map([...settings].filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

function formatOf(format: Json | undefined): Json | undefined {
  return schemaOf(format) ?? ((valueAt(format, ['type']) ?? 'text') === 'text' ? undefined : 'json');
}
