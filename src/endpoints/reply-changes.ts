import type { ChatChange } from '../chat/change';
import { readArguments } from '../chat/messages';
import { mintCallId, openMessage } from '../chat/progress';
import { rawMessages } from '../chat/read';
import type { Chat, Message } from '../chat/types';
import { citedHashes } from '../citations/resolve';
import { parseTags } from '../citations/tags';
import { asString, toJson, toJsonObject, type Json, type JsonLike, type JsonObject } from '../json/value';
import type { Reply } from './types';

/** How a reply enters the chat: as a new message, or as the rest of the one that the model was asked to continue. */
export function changesForReply(chat: Chat, reply: Reply, ms?: number): ChatChange[] {
  const message = toJsonObject({
    role: 'assistant',
    reasoning_content: reply.reasoning || undefined,
    tool_plan: reply.plan || undefined,
    content: contentOf(reply),
    citations: reply.citations,
    tool_calls: reply.calls.length > 0 ? callsOf(chat, reply) : undefined,
    meta: metaOf(chat, reply, ms),
  });
  const open = openMessage(chat);
  return open ? continuation(open, message) : [{ type: 'insert', index: rawMessages(chat).length, message }];
}

function contentOf({ content: text, media }: Reply): JsonLike | undefined {
  if (!media) return text || undefined;
  return text ? [{ type: 'text', text }, ...media] : media;
}

function continuation(open: Message, rest: JsonObject): ChatChange[] {
  rest.delete('role');
  if (open.prefix) rest.set('prefix', false);
  return [...rest].map(([key, value]) => {
    return { type: 'set', index: open.index, path: [key], value: joined(open.raw.get(key), value) };
  });
}

function joined(begun: Json | undefined, rest: Json): Json {
  if (Array.isArray(rest) && typeof begun === 'string') return [toJson({ type: 'text', text: begun }), ...rest];
  if (Array.isArray(rest) && Array.isArray(begun)) return [...begun, ...rest];
  if (typeof rest !== 'string') return rest;
  return Array.isArray(begun) ? [...begun, toJson({ type: 'text', text: rest })] : (asString(begun) ?? '') + rest;
}

function callsOf(chat: Chat, reply: Reply): JsonLike[] {
  const taken = new Set(chat.calls.map(({ id }) => id));
  return reply.calls.map((call, i) => {
    const id = call.id && !taken.has(call.id) ? call.id : mintCallId(chat.calls.length + i, taken);
    taken.add(id);
    return {
      id,
      type: 'function',
      function: { name: call.name, arguments: readArguments(call.arguments) ?? call.arguments },
    };
  });
}

function metaOf(chat: Chat, reply: Reply, ms: number | undefined): JsonLike {
  const prose = [reply.reasoning, reply.plan, reply.content].filter((text) => text.includes('</co'));
  const refs = prose.flatMap((text) => parseTags(text).spans).flatMap((span) => span.refs);
  const cited = citedHashes(chat, refs);
  return {
    model: reply.model,
    usage: reply.usage && { input_tokens: reply.usage.inputTokens, output_tokens: reply.usage.outputTokens },
    time_ms: ms && Math.round(ms),
    finish_reason: reply.finish,
    explanation: reply.explanation,
    hosted_calls: reply.hostedCalls,
    signatures: reply.signatures,
    cited: cited.size > 0 ? cited : undefined,
  };
}
