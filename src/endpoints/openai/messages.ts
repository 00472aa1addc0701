import type { Chat } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asArray, asString, type Json, type JsonLike } from '../../json/value';
import { servesMistralModel } from '../../outgoing/call-ids';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { chatContent } from '../content';
import type { SentMessage } from '../repairs';
import { hasPastedThinking, ownSignature } from '../signatures';
import { functionCall } from '../tools';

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
      return { role: 'tool', tool_call_id: message.id, name, content: textOf(message.content) };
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

function answer(message: OutgoingAnswer, text: string, target: Target, isCurrentTurn: boolean): SentMessage {
  const { reasoningKey, name } = target.profile;
  const signed = asArray(ownSignature(message, target, 'calls'));
  const standIn = name === 'gemini' && isCurrentTurn ? { google: { thought_signature: UNSIGNED } } : undefined;
  const calls = message.calls.map((call, i) => ({
    ...functionCall(call),
    extra_content: signed?.[i] ?? (i === 0 ? standIn : undefined),
  }));
  const details = reasoningDetails(message, target, isCurrentTurn);
  return {
    role: 'assistant',
    content: text || (calls.length > 0 ? null : ''),
    ...(reasoningKey && !details && { [reasoningKey]: textOf(message.reasoning) || undefined }),
    reasoning_details: details,
    tool_calls: calls.length > 0 ? calls : undefined,
    extra_content: ownSignature(message, target, 'extra_content'),
  };
}

/** OpenRouter passes these on to the model's vendor. Anthropic and Google refuse a thought that has no signature. */
function reasoningDetails(message: OutgoingAnswer, target: Target, isCurrentTurn: boolean): JsonLike | undefined {
  const own = asArray(ownSignature(message, target, 'reasoning_details'));
  if (own) return own.filter((detail) => !lacksSignature(detail));
  const [call] = message.calls;
  const isGemini = target.profile.name === 'openrouter' && target.model?.includes('google/gemini');
  if (!call || !isCurrentTurn || !isGemini) return undefined;
  return [{ type: 'reasoning.encrypted', data: UNSIGNED, id: call.id, format: 'google-gemini-v1', index: 0 }];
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
