import type { Chat } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asNumber, asString, toJson, type JsonObject } from '../../json/value';
import { citationOption } from '../../outgoing/grounding';
import { labelsOf } from '../../outgoing/labels';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { chatContent } from '../content';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, leaveOut, schemaOf, take } from '../settings';
import { hasPastedThinking, ownSignature } from '../signatures';
import { functionCall, functionTools, type SentMessage } from '../tools';
import { readCohere } from './reader';
import { CohereSources } from './sources';

/** Cohere refuses every key that it does not know, at any depth. */
export function buildChat(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { toolChoice, adjustments } = outgoing;
  const sources = new CohereSources(chat);
  const documents = outgoing.documents.length > 0 ? sources.documents() : [];
  const messages = outgoing.messages.map((message): SentMessage => {
    if (message.role === 'assistant') return answer(message, target);
    if (message.role !== 'tool')
      return { role: message.role, content: chatContent(message.parts, target.profile, adjustments) };
    const blocks = outgoing.grounding === 'native' ? sources.result(message) : [];
    return { role: 'tool', tool_call_id: message.id, content: blocks.length > 0 ? blocks : textOf(message.content) };
  });
  const tools = functionTools(outgoing, target.profile);
  const body: Body = new Map(Object.entries({ model: target.model ?? '', messages }));
  if (documents.length > 0) body.set('documents', documents);
  if (tools.length > 0) body.set('tools', tools);
  if (tools.length > 0 && toolChoice && toolChoice.kind !== 'auto')
    body.set('tool_choice', toolChoice.kind.toUpperCase());
  const settings = cohereSettings(chat, outgoing, target, documents.length + tools.length > 0);
  return { body, settings, reader: readCohere, labels: labelsOf(chat, sources.ids) };
}

// Models that think have thinking blocks where the others have a plan, and refuse a plan.
const THINKING_MODEL = /reasoning|command-a-plus|north/;

function answer(message: OutgoingAnswer, target: Target): SentMessage {
  const thinks = THINKING_MODEL.test(target.model ?? '');
  const isOwn = ownSignature(message, target, 'thinking') !== undefined || hasPastedThinking(message);
  const text = textOf(message.content);
  const hasCalls = message.calls.length > 0;
  // Text beside calls is refused.
  const plan = hasCalls ? [textOf(message.plan), text].filter(Boolean).join('\n\n') : '';
  const thinking = (isOwn ? textOf(message.reasoning) : '') || (thinks ? plan : '');
  const said = hasCalls ? [] : [{ type: 'text', text }];
  return {
    role: 'assistant',
    content: thinking ? [{ type: 'thinking', thinking }, ...said] : said[0]?.text,
    tool_plan: (!thinking && plan) || undefined,
    tool_calls: hasCalls ? message.calls.map(functionCall) : undefined,
  };
}

function cohereSettings(chat: Chat, outgoing: Outgoing, { profile }: Target, hasSources: boolean): JsonObject {
  const { adjustments } = outgoing;
  const settings = acceptedSettings(chat, profile, adjustments);
  if (hasSources)
    leaveOut(settings, ['safety_mode', 'response_format'], 'Cohere refuses it beside tools or documents', adjustments);

  const schema = schemaOf(settings.get('response_format'));
  if (schema) settings.set('response_format', toJson({ type: 'json_object', json_schema: schema }));

  const p = asNumber(settings.get('p'));
  if (p !== undefined && (p < 0.01 || p > 0.99)) {
    settings.set('p', p < 0.01 ? 0.01 : 0.99);
    adjustments.setting('top_p', '"top_p" was brought within 0.01 to 0.99, which is all that Cohere takes.');
  }

  const effort = asString(take(settings, 'reasoning_effort'));
  const thinking = settings.get('thinking');
  if (thinking ?? effort) {
    const isOff = thinking ? valueAt(thinking, ['type']) === 'disabled' : effort === 'none';
    const budget = valueAt(thinking, ['token_budget']) ?? valueAt(thinking, ['budget_tokens']);
    settings.set('thinking', toJson({ type: isOff ? 'disabled' : 'enabled', token_budget: budget }));
  }

  // Citations are on unless refused. Under inline grounding the model writes our tags instead.
  const isRefused = chat.enableCitations === false || outgoing.grounding === 'inline';
  if (isRefused) settings.set('citation_options', toJson({ mode: 'OFF' }));
  else if (chat.enableCitations && citationOption(chat) === false) settings.delete('citation_options');
  return settings;
}
