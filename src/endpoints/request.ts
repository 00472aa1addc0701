import type { Chat, Message } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import { isObject, toJson, type Json } from '../json/value';
import type { Adjustment } from '../outgoing/adjustments';
import { outgoingFor, prefixOf, type TemplateFacts } from '../outgoing/outgoing';
import { textOf } from '../outgoing/pieces';
import type { Outgoing } from '../outgoing/types';
import type { Target } from '../profiles/types';
import type { ModelRequest, Translation } from './protocol';
import { protocolOf } from './registry';
import type { Failure } from './types';

const NEEDS_CONVERTING =
  'This chat has its calls in Anthropic\'s "tool_use" and "tool_result" blocks, which would be lost. ' +
  'Turn it into a chat file first, with "chatfile convert".';

/** The next request of a chat. It is pure: the same chat and target give the same bytes. */
export function buildRequest(
  chat: Chat,
  target: Target,
  template?: TemplateFacts,
  streams = true,
): Result<ModelRequest, Failure> {
  const protocol = protocolOf(target.profile);
  if (protocol.sends === 'prompt') return problem('setup', `The endpoint "${target.name}" is sent no chat request.`);
  if (chat.messages.some(holdsCallBlocks)) return problem('setup', NEEDS_CONVERTING);
  const outgoing = outgoingFor(chat, target, template);
  const request = finishRequest(protocol.build(chat, outgoing, target), outgoing, target, streams);
  const prefix = target.profile.prefix === 'continues' ? undefined : prefixOf(outgoing.messages);
  return ok({ ...request, prefix: textOf(prefix?.content ?? []), outgoing });
}

/** How the chat's next request would differ from the file. Empty for an endpoint that is sent a prompt. */
export function adjustmentsFor(chat: Chat, target: Target): Adjustment[] {
  const protocol = protocolOf(target.profile);
  if (protocol.sends === 'prompt') return [];
  const outgoing = outgoingFor(chat, target);
  protocol.build(chat, outgoing, target);
  return outgoing.adjustments.all;
}

/** Adds the settings to the body, asks for a stream, and merges `extra_body` in last, whose `stream` beats ours. */
export function finishRequest(
  { body, settings, reader, labels, mergesExtraBody }: Translation,
  outgoing: Outgoing,
  target: Target,
  streams: boolean,
): ModelRequest {
  const protocol = protocolOf(target.profile);
  const streamKeys = Object.entries((streams && protocol.streamKeys?.(target)) || {});
  for (const [key, value] of [...settings, ...streamKeys]) body.set(key, value);
  for (const [key, value] of target.extraBody ?? [])
    body.set(key, mergesExtraBody ? merged(toJson(body.get(key) ?? null), value) : value);
  if (!protocol.streamKeys) body.delete('stream');
  return {
    url: protocol.url(target, (target.extraBody?.get('stream') ?? streams) !== false),
    body: printJson(body),
    notes: outgoing.adjustments.notes,
    labels: labels ?? outgoing.labels,
    prefix: '',
    reader,
  };
}

function merged(built: Json | undefined, extra: Json): Json {
  if (!isObject(built) || !isObject(extra)) return extra;
  return new Map([...built, ...Array.from(extra, ([key, value]) => [key, merged(built.get(key), value)] as const)]);
}

function holdsCallBlocks({ role, content }: Message): boolean {
  return role !== 'tool' && Array.isArray(content) && content.some(isCallBlock);
}

function isCallBlock(part: Json): boolean {
  const type = valueAt(part, ['type']);
  return type === 'tool_use' || type === 'tool_result';
}
