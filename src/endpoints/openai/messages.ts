import type { Chat } from '../../chat/types';
import { asArray, asString, type JsonLike } from '../../json/value';
import { servesMistralModel } from '../../outgoing/call-ids';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { chatContent } from '../content';
import { hasPastedThinking, ownSignature } from '../signatures';
import { functionCall } from '../tools';

const OTHER_PARTS = {
  openai: ['file', 'input_audio', 'audio_url', 'video_url'],
  mistral: ['file', 'input_audio', 'document_url'],
};

/** Gemini's documented stand-in for a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

export function chatMessages(chat: Chat, { messages, notes }: Outgoing, target: Target): JsonLike[] {
  const { profile } = target;
  const isMistral = profile.protocol === 'mistral';
  // Mistral's older models refuse text beside a call.
  const sendsPlan = !servesMistralModel(chat, profile, target.model);
  const turnStart = messages.findLastIndex(({ role }) => role === 'user');
  let followsModel = false;
  return messages.map((message, i) => {
    followsModel = message.role === 'assistant' || message.role === 'tool' || (followsModel && message.role !== 'user');
    if (message.role === 'assistant') {
      const text = textOf(message.content) || (sendsPlan ? textOf(message.plan) : '');
      return isMistral ? mistralAnswer(message, text, target) : answer(message, text, target, i > turnStart);
    }
    if (message.role === 'tool') {
      // Not in OpenAI's spec, but templates print it.
      const name = isMistral || profile.place === 'local' ? message.name : undefined;
      return { role: 'tool', tool_call_id: message.id, name, content: textOf(message.content) };
    }
    const content = chatContent(message.parts, OTHER_PARTS[isMistral ? 'mistral' : 'openai'], notes);
    if (!isMistral) return { role: message.role, name: asString(message.source?.raw.get('name')), content };
    if (followsModel)
      notes.push("A system message after the model's turn was sent as the user's: Mistral refuses it there.");
    return { role: followsModel ? 'user' : message.role, content };
  });
}

function answer(message: OutgoingAnswer, text: string, target: Target, isCurrentTurn: boolean): JsonLike {
  const { reasoningKey, name } = target.profile;
  const signed = asArray(ownSignature(message, target, 'calls'));
  const standIn = name === 'gemini' && isCurrentTurn ? UNSIGNED : undefined;
  const calls = message.calls.map((call, i) => ({
    ...functionCall(call),
    extra_content: signed?.[i] ?? (i === 0 ? standIn : undefined),
  }));
  const details = ownSignature(message, target, 'reasoning_details');
  return {
    role: 'assistant',
    content: text || (calls.length > 0 ? null : ''),
    ...(reasoningKey && !details && { [reasoningKey]: textOf(message.reasoning) || undefined }),
    reasoning_details: details,
    tool_calls: calls.length > 0 ? calls : undefined,
    extra_content: ownSignature(message, target, 'extra_content'),
  };
}

/** A model that does not think refuses a thinking chunk, so one goes back only to the model that wrote it. */
function mistralAnswer(message: OutgoingAnswer, text: string, target: Target): JsonLike {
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
