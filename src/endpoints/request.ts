import type { Chat, Message } from '../chat/types';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import { asArray } from '../json/value';
import { outgoingFor, prefixOf, type TemplateFacts } from '../outgoing/outgoing';
import { textOf } from '../outgoing/pieces';
import { routeUrl } from '../profiles/target';
import type { Profile, Target } from '../profiles/types';
import { anthropic } from './anthropic/request';
import { cohere } from './cohere/request';
import { openai } from './openai/request';
import type { Body, ModelRequest, Protocol } from './protocol';
import type { Failure } from './types';

const PROTOCOLS: Partial<Record<Profile['protocol'], Protocol>> = { openai, mistral: openai, cohere, anthropic };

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
  const { body, labels = outgoing.labels } = protocol.build(chat, outgoing, target);
  const prefix = profile.prefix === 'continues' ? undefined : prefixOf(outgoing.messages);
  return {
    url: routeUrl(target, protocol.route),
    body: finishBody(body, target),
    notes: [...new Set(outgoing.notes)],
    labels,
    prefix: textOf(prefix?.content ?? []),
    reader: protocol.reader,
    outgoing,
  };
}

function holdsCallBlocks({ role, content }: Message): boolean {
  const types = role === 'tool' ? [] : (asArray(content) ?? []).map((part) => valueAt(part, ['type']));
  return types.includes('tool_use') || types.includes('tool_result');
}

/** Asks for a stream, and merges `extra_body` in last. */
export function finishBody(body: Body, { profile, extraBody }: Target): string {
  body.set('stream', true);
  if (profile.asksForUsage && extraBody?.get('stream') !== false) body.set('stream_options', { include_usage: true });
  return printJson(new Map([...body, ...(extraBody ?? [])]));
}
