import type { Chat } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asArray, asString, isObject, type Json, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { servesMistralModel } from '../../outgoing/call-ids';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer, OutgoingCall, OutgoingResult } from '../../outgoing/types';
import type { Profile, Target } from '../../profiles/types';
import { chatContent } from '../content';
import { hasPastedThinking, ownSignature } from '../signatures';
import { functionCall, type SentMessage } from '../tools';

/** Gemini's documented stand-in for the signature of a call that another model made. */
const UNSIGNED = 'skip_thought_signature_validator';

export function chatMessages(chat: Chat, { messages, adjustments }: Outgoing, target: Target): SentMessage[] {
  const { profile } = target;
  const isMistral = profile.protocol === 'mistral';
  // Mistral's older models refuse text beside a call.
  const sendsPlan = !servesMistralModel(chat, profile, target.model);
  const turnStart = messages.findLastIndex(({ role }) => role === 'user');
  let followsModel = false;
  return messages.map((message, i): SentMessage => {
    followsModel = message.role === 'assistant' || message.role === 'tool' || (followsModel && message.role !== 'user');
    if (message.role === 'assistant') {
      const text = textOf(message.content) || (sendsPlan ? textOf(message.plan) : '');
      return isMistral ? mistralAnswer(message, text, target) : answer(message, text, target, i > turnStart);
    }
    if (message.role === 'tool') {
      const name = profile.namesResults ? message.name : undefined;
      return { role: 'tool', tool_call_id: message.id, name, content: resultContent(message, profile, adjustments) };
    }
    const content = chatContent(message.parts, profile, adjustments);
    if (!isMistral) return { role: message.role, name: asString(message.source?.raw.get('name')), content };
    if (followsModel)
      adjustments.content(
        message.source?.path ?? [],
        "A system message after the model's turn was sent as the user's: Mistral refuses it there.",
      );
    return { role: followsModel ? 'user' : message.role, content };
  });
}

/** Plain text, unless the API takes a result's images or its cache mark, which need parts. */
function resultContent({ content, media, cache }: OutgoingResult, profile: Profile, report: Adjustments): JsonLike {
  return chatContent([{ type: 'text', pieces: content, cache }, ...media], profile, report);
}

function answer(message: OutgoingAnswer, text: string, target: Target, isCurrentTurn: boolean): SentMessage {
  const { reasoningKey, needsReasoningKey, name } = target.profile;
  const signed = asArray(ownSignature(message, target, 'calls'));
  const standIn = name === 'gemini' && isCurrentTurn ? { google: { thought_signature: UNSIGNED } } : undefined;
  // A pasted call has its signature where Gemini put it. Other APIs refuse that key.
  const pasted = (call: OutgoingCall): Json | undefined =>
    name === 'gemini' || /gemini/.test(target.model ?? '') ? call.source.raw.get('extra_content') : undefined;
  const calls = message.calls.map((call, i) => ({
    ...functionCall(call),
    extra_content: signed?.[i] ?? pasted(call) ?? (i === 0 ? standIn : undefined),
  }));
  const marked = text &&
    target.profile.cacheMarks &&
    message.cache && [{ type: 'text', text, cache_control: message.cache }];
  const details = reasoningDetails(message, target, isCurrentTurn);
  return {
    role: 'assistant',
    content: marked || text || (calls.length > 0 ? null : ''),
    ...(reasoningKey && !details && { [reasoningKey]: textOf(message.reasoning) || (needsReasoningKey && '') }),
    reasoning_details: details,
    tool_calls: calls.length > 0 ? calls : undefined,
    extra_content: ownSignature(message, target, 'extra_content'),
  };
}

/** OpenRouter passes these on to the model's vendor. Anthropic and Google refuse a thought that has no signature. */
function reasoningDetails(message: OutgoingAnswer, target: Target, isCurrentTurn: boolean): JsonLike | undefined {
  const isPasted = target.profile.name === 'openrouter' && !message.source.meta;
  const own = asArray(
    isPasted ? message.source.raw.get('reasoning_details') : ownSignature(message, target, 'reasoning_details'),
  );
  if (own) return own.filter((detail) => !lacksSignature(detail)).map((detail) => withSentId(detail, message));
  const [call] = message.calls;
  const isGemini = target.profile.name === 'openrouter' && target.model?.includes('google/gemini');
  if (!call || !isCurrentTurn || !isGemini) return undefined;
  return [{ type: 'reasoning.encrypted', data: UNSIGNED, id: call.id, format: 'google-gemini-v1', index: 0 }];
}

/** A signature names its call, so it must follow when the call's id is replaced. */
function withSentId(detail: Json, { calls }: OutgoingAnswer): Json {
  const call = calls.find(({ source }) => source.id !== undefined && source.id === valueAt(detail, ['id']));
  return call && isObject(detail) ? new Map(detail).set('id', call.id) : detail;
}

function lacksSignature(detail: Json): boolean {
  const field = (key: string): string => asString(valueAt(detail, [key])) ?? '';
  return field('type') === 'reasoning.text' && /^(?:anthropic|google)-/.test(field('format')) && !field('signature');
}

/** A model that does not think refuses a thinking chunk, so one goes back only to the model that wrote it. */
function mistralAnswer(message: OutgoingAnswer, text: string, target: Target): SentMessage {
  const signature = ownSignature(message, target, 'thinking');
  const thought = signature !== undefined || hasPastedThinking(message) ? textOf(message.reasoning) : '';
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: thought }], signature: asString(signature) };
  return {
    role: 'assistant',
    content: thought ? [thinking, ...(text ? [{ type: 'text', text }] : [])] : text,
    tool_calls: message.calls.length > 0 ? message.calls.map(functionCall) : undefined,
    prefix: message.prefix || undefined,
  };
}
