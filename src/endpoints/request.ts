import type { Chat, Message } from '../chat/types';
import { memoize } from '../common/memo';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import type { Json, JsonObject } from '../json/value';
import { outgoingFor, prefixOf, type TemplateFacts } from '../outgoing/outgoing';
import { textOf } from '../outgoing/pieces';
import { routeUrl } from '../profiles/target';
import type { Profile, Target } from '../profiles/types';
import { anthropic } from './anthropic/request';
import { cohere } from './cohere/request';
import { openai } from './openai/request';
import type { Body, ModelRequest, Protocol } from './protocol';
import type { Failure } from './types';
import { vscode } from './vscode/request';

const PROTOCOLS: Partial<Record<Profile['protocol'], Protocol>> = {
  openai,
  mistral: openai,
  cohere,
  anthropic,
  vscode,
};

const urlOf = memoize((target: Target) => routeUrl(target, PROTOCOLS[target.profile.protocol]!.route));

const NEEDS_CONVERTING =
  'This chat has its calls in Anthropic\'s "tool_use" and "tool_result" blocks, which would be lost. ' +
  'Turn it into a chat file first, with "chatfile convert".';

/** The next request of a chat. It is pure: the same chat and target give the same bytes. */
export function buildRequest(chat: Chat, target: Target, template?: TemplateFacts): ModelRequest | Failure {
  const { profile } = target;
  const protocol = PROTOCOLS[profile.protocol];
  if (!protocol) return { kind: 'setup', message: `The endpoint "${target.name}" is sent no chat request.` };
  if (chat.messages.some(holdsCallBlocks)) return { kind: 'setup', message: NEEDS_CONVERTING };
  const outgoing = outgoingFor(chat, target, template);
  const { body, settings, reader, labels = outgoing.labels } = protocol.build(chat, outgoing, target);
  const prefix = profile.prefix === 'continues' ? undefined : prefixOf(outgoing.messages);
  return {
    url: urlOf(target),
    body: finishBody(body, settings, target),
    notes: [...new Set(outgoing.notes)],
    labels,
    prefix: textOf(prefix?.content ?? []),
    reader,
    outgoing,
  };
}

function holdsCallBlocks({ role, content }: Message): boolean {
  return role !== 'tool' && Array.isArray(content) && content.some(isCallBlock);
}

function isCallBlock(part: Json): boolean {
  const type = valueAt(part, ['type']);
  return type === 'tool_use' || type === 'tool_result';
}

/** Adds the settings to the body, asks for a stream, and merges `extra_body` in last. */
export function finishBody(body: Body, settings: JsonObject, { profile, extraBody }: Target): string {
  const add = (value: Json, key: string): void => void body.set(key, value);
  settings.forEach(add);
  body.set('stream', true);
  if (profile.asksForUsage && extraBody?.get('stream') !== false) body.set('stream_options', { include_usage: true });
  extraBody?.forEach(add);
  return printJson(body);
}
