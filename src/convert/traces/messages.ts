// Brings the messages, settings and passages that tracers and LangChain write to the form of a chat file.
import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import { asArray, asObject, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isResponse } from '../in/response';
import type { Outcome } from '../join-exchange';
import type { Notes } from '../types';

/** A tracer lists these among the settings, but they are its own or its SDK's, and no request had them. */
const NOT_SENT = /^(_.*|model_name|stream|stream_options|timeout|max_retries|ls_.*)$/;

const LANGCHAIN_ROLES: Record<string, string> = { human: 'user', ai: 'assistant', system: 'system', tool: 'tool' };

/** Tracers keep a structure as JSON text wherever their storage takes only text. */
export function parsed(value: Json | undefined): Json | undefined {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseValue(value) ?? value) : value;
}

export function listOf(value: Json | undefined): Json[] {
  return asArray(parsed(value)) ?? [];
}

/** `input` is a whole request or its messages, and `settings` is what the tracer kept apart from it. */
export function requestOf(input: Json | undefined, settings: Json | undefined, notes: Notes): JsonObject | undefined {
  const body = parsed(input);
  if (body === undefined || body === null) return undefined;
  const written = isObject(body) ? body : new Map([['messages', typeof body === 'string' ? [userSaying(body)] : body]]);
  // Langfuse writes "Infinity" for a limit that was not set.
  const isSent = ([key, value]: [string, Json]): boolean =>
    !NOT_SENT.test(key) && value !== null && value !== 'Infinity';
  const request = new Map([...(asObject(parsed(settings)) ?? []), ...written].filter(isSent));
  const list = asArray(request.get('messages'));
  if (!list) return request;
  // LangChain puts one list of messages into a list of batches, and Langfuse adds LangChain's tools to it as messages.
  const all = list.flat();
  const tools = all.flatMap((message) => (isToolDefinition(message) ? valueAt(message, ['content'])! : []));
  if (tools.length > 0) request.set('tools', tools);
  return request.set(
    'messages',
    all.filter((one) => !isToolDefinition(one)).flatMap((one) => plainMessages(one, notes)),
  );
}

/** `output` is a provider's response, LangChain's generations, a message, a list of them or a text. */
export function outcomeOf(output: Json | undefined, error: Json | undefined, notes: Notes): Outcome {
  const value = parsed(output) ?? undefined;
  const failure = typeof error === 'string' && error !== '' ? { message: error } : undefined;
  if (value === undefined || (isObject(value) && value.size === 0)) return { failure };
  if (isResponse(value)) return { payloads: [value], failure };
  // The Responses API's reply is a list of items.
  if (asArray(value)?.some((item) => valueAt(item, ['type']) === 'function_call' || valueAt(item, ['status'])))
    return { payloads: [toJsonObject({ object: 'response', status: 'completed', output: value })], failure };
  const generation = asArray(valueAt(value, ['generations']))?.flat()[0];
  const choices = [valueAt(generation, ['message']) ?? valueAt(generation, ['text']) ?? value].flat();
  if (choices.length > 1) notes.add('A call has several replies, and only the first was kept.');
  const [reply] = choices;
  if (typeof reply === 'string') return { messages: [toJsonObject({ role: 'assistant', content: reply })], failure };
  const messages = reply === undefined ? [] : plainMessages(reply, notes);
  const isMessage = messages.every((message) => valueAt(message, ['role']));
  return isMessage ? { messages, failure } : { failure: { message: 'The reply is in a form that is not read.' } };
}

/** LangChain's `page_content`, OpenInference's `content`, or a plain text. */
export function documentOf(passage: Json): Json {
  const object = asObject(valueAt(passage, ['kwargs']) ?? passage);
  const text = object?.get('page_content') ?? object?.get('pageContent') ?? object?.get('content');
  if (!object || text === undefined) return passage;
  const metadata = asObject(parsed(object.get('metadata')));
  const title = metadata?.get('title') ?? metadata?.get('source');
  return toJsonObject({ id: object.get('id') ?? undefined, title, text, url: metadata?.get('url') });
}

function userSaying(content: string): Json {
  return toJsonObject({ role: 'user', content });
}

function isToolDefinition(message: Json): boolean {
  const isUnlinked = valueAt(message, ['role']) === 'tool' && valueAt(message, ['tool_call_id']) === undefined;
  return (
    isUnlinked &&
    (valueAt(message, ['content', 'function']) ?? valueAt(message, ['content', 'input_schema'])) !== undefined
  );
}

/** A message that is in no tracer's own form is left for the importers of the vendors' forms. */
function plainMessages(written: Json, notes: Notes): Json[] {
  const message = asObject(valueAt(written, ['kwargs']) ?? valueAt(written, ['data']) ?? written);
  if (!message) return [written];
  const parts = asArray(message.get('parts'));
  if (parts?.every((part) => valueAt(part, ['type']))) return fromParts(message.get('role')!, parts, notes);
  const className = asString(asArray(valueAt(written, ['id']))?.at(-1)) ?? asString(message.get('type')) ?? '';
  const role = message.get('role') ?? LANGCHAIN_ROLES[className.replace(/Message(Chunk)?$/, '').toLowerCase()];
  const calls = [...listOf(message.get('tool_calls')), ...listOf(message.get('invalid_tool_calls'))];
  const isLangChains = message !== written || message.has('additional_kwargs') || !message.has('role');
  if (role === undefined || !(isLangChains || calls.some((call) => valueAt(call, ['args'])))) return [written];
  // For some vendors LangChain has each call both among the content's parts and in its own list.
  const content = asArray(message.get('content'))?.filter(
    (part) => !/^(tool_use|tool_call|function_call)$/.test(typeOf(part)),
  );
  return [
    toJsonObject({
      role,
      content: content ?? (calls.length > 0 && message.get('content') === '' ? undefined : message.get('content')),
      reasoning_content: valueAt(message, ['additional_kwargs', 'reasoning_content']),
      tool_calls:
        calls.length > 0 ? calls.map((call) => (valueAt(call, ['function']) ? call : callOf(call))) : undefined,
      tool_call_id: message.get('tool_call_id') ?? undefined,
    }),
  ];
}

/** OpenTelemetry's GenAI conventions: one message may hold several results, each of which is a message of ours. */
function fromParts(role: Json, parts: Json[], notes: Notes): Json[] {
  const ofType = (...types: string[]): Json[] => parts.filter((part) => types.includes(typeOf(part)));
  const textOf = (...types: string[]): string =>
    ofType(...types)
      .map((part) => asString(valueAt(part, ['content'])) ?? '')
      .join('');
  const images = ofType('uri', 'blob').filter((part) => valueAt(part, ['modality']) === 'image');
  const read = new Set([...images, ...ofType('text', 'reasoning', 'thinking', 'tool_call', 'tool_call_response')]);
  for (const part of parts) if (!read.has(part)) notes.add(`A message's part of type "${typeOf(part)}" was left out.`);

  const results = ofType('tool_call_response').map((part) => {
    const content = valueAt(part, ['response']) ?? valueAt(part, ['result']) ?? null;
    return toJsonObject({ role: 'tool', tool_call_id: valueAt(part, ['id']), content });
  });
  const [text, calls] = [textOf('text'), ofType('tool_call').map(callOf)];
  const rest = toJsonObject({
    role,
    reasoning_content: textOf('reasoning', 'thinking') || undefined,
    content:
      images.length > 0 ? [...(text ? [{ type: 'text', text }] : []), ...images.map(imageOf)] : text || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  });
  return rest.size > 1 || results.length === 0 ? [...results, rest] : results;
}

function imageOf(part: Json): Json {
  const field = (key: string): string | undefined => asString(valueAt(part, [key]));
  return toJsonObject({
    type: 'image_url',
    image_url: { url: field('uri') ?? `data:${field('mime_type')};base64,${field('content')}` },
  });
}

function callOf(call: Json): Json {
  const args = parsed(valueAt(call, ['args']) ?? valueAt(call, ['arguments'])) ?? new Map<string, Json>();
  const named = { name: valueAt(call, ['name']), arguments: args };
  return toJsonObject({ id: valueAt(call, ['id']) ?? undefined, type: 'function', function: named });
}

function typeOf(part: Json): string {
  return asString(valueAt(part, ['type'])) ?? '';
}
