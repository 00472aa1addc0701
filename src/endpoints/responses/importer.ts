import { readChat } from '../../chat/read';
import { valueAt } from '../../json/path';
import {
  asArray,
  asObject,
  asString,
  isObject,
  toJson,
  toJsonObject,
  type Json,
  type JsonObject,
} from '../../json/value';
import { settingsOf } from '../../profiles/settings';
import {
  isBlank,
  listAt,
  namedChoice,
  noteOtherKeys,
  quoted,
  type ImportContext,
  type Importer,
  type Notes,
} from '../importer';

const READ_KEYS = ['model', 'input', 'instructions', 'tools', 'tool_choice', 'max_output_tokens', 'text', 'stream'];

/** OpenAI's Responses API. */
export const responsesImporter: Importer = {
  endpoint: 'openai',
  route: /\/responses$/,
  isRequest(body, isOnRoute) {
    const input = body.get('input');
    if (body.has('messages') || body.has('cases')) return false;
    return Array.isArray(input) ? input.every(isObject) : typeof input === 'string' && (isOnRoute || body.has('model'));
  },
  readRequest,
  isReply: (payload) => payload.get('object') === 'response' || /^response\./.test(asString(payload.get('type')) ?? ''),
  rewriteReply: asCompletion,
};

/** The reply, whole or as the last event of its stream, in the form that we have a reader for. */
function asCompletion(payloads: Json[], notes: Notes): Json[] {
  const last = asObject(valueAt(payloads.at(-1), ['response']) ?? payloads.at(-1));
  if (last?.get('object') !== 'response' || last.get('status') === 'in_progress' || last.get('error')) return payloads;
  const messages = messagesOfItems(listAt(last, 'output'), notes);
  const all = (key: string): Json[] => messages.flatMap((message) => listAt(message, key));
  const content = all('content').map((part) => (typeof part === 'string' ? { text: part } : part));
  const message = {
    reasoning: all('reasoning_content').map(asString).join('\n\n'),
    content,
    tool_calls: all('tool_calls'),
  };
  const [input, output] = ['input_tokens', 'output_tokens'].map((key) => valueAt(last, ['usage', key]));
  const choices = [{ message, finish_reason: last.get('status') === 'incomplete' ? 'length' : 'stop' }];
  return [toJson({ model: last.get('model'), choices, usage: { prompt_tokens: input, completion_tokens: output } })];
}

function readRequest(request: JsonObject, { notes, readMessages, readTools }: ImportContext): JsonObject {
  const [input, instructions] = [request.get('input'), request.get('instructions')];
  const items = asArray(input) ?? [toJson({ role: 'user', content: input })];
  const system = isBlank(instructions) ? [] : [toJson({ role: 'system', content: instructions })];
  const settings = Array.from(settingsOf(readChat(request)).values(), ({ key, value }) => [key, value] as const);
  noteOtherKeys(request, [...READ_KEYS, ...settings.map(([key]) => key)], "The request's", notes);
  noteOtherKeys(asObject(request.get('reasoning')) ?? new Map<string, Json>(), ['effort'], "The reasoning's", notes);
  return toJsonObject({
    model: request.get('model'),
    messages: [...system, ...readMessages(messagesOfItems(items, notes), ['input'])],
    tools: readTools(request.get('tools')),
    tool_choice: choiceOf(request.get('tool_choice'), notes),
    ...Object.fromEntries(settings.filter(([key]) => key !== 'reasoning')),
    max_tokens: request.get('max_output_tokens') ?? request.get('max_tokens') ?? undefined,
    reasoning_effort: valueAt(request, ['reasoning', 'effort']) ?? undefined,
    verbosity: valueAt(request, ['text', 'verbosity']),
    response_format: formatOf(asObject(valueAt(request, ['text', 'format']))),
  });
}

/** Reasoning, text and calls are items of their own there, and one message here. */
function messagesOfItems(items: Json[], notes: Notes): JsonObject[] {
  const messages: JsonObject[] = [];
  const answer = (...absent: string[]): JsonObject => {
    const last = messages.at(-1);
    if (last?.get('role') !== 'assistant' || absent.some((key) => last.has(key)))
      messages.push(toJsonObject({ role: 'assistant' }));
    return messages.at(-1)!;
  };
  for (const item of items) {
    const field = (key: string): Json | undefined => valueAt(item, [key]);
    const type = asString(field('type')) ?? 'message';
    if (type === 'message') {
      const message =
        field('role') === 'assistant' ? answer('content', 'tool_calls') : toJsonObject({ role: field('role') });
      if (message !== messages.at(-1)) messages.push(message);
      message.set('content', contentOf(field('content'), notes));
    } else if (type === 'function_call') {
      const message = answer();
      const call = { name: field('name'), arguments: field('arguments') };
      if (message.get('content') === '') message.delete('content');
      if (!message.has('tool_calls')) message.set('tool_calls', []);
      asArray(message.get('tool_calls'))!.push(toJson({ id: field('call_id'), type: 'function', function: call }));
    } else if (type === 'function_call_output') {
      messages.push(
        toJsonObject({ role: 'tool', tool_call_id: field('call_id'), content: contentOf(field('output'), notes) }),
      );
    } else if (type === 'reasoning') {
      const parts = [field('summary'), field('content')].flatMap((list) => asArray(list) ?? []);
      const text = parts.map((part) => asString(valueAt(part, ['text']))).join('\n\n');
      if (text) answer('reasoning_content', 'content', 'tool_calls').set('reasoning_content', text);
      if (!text || field('encrypted_content')) notes.add('Reasoning that only OpenAI can read was left out.');
    } else {
      notes.add(`An item of the kind ${quoted([type])} was left out.`);
    }
  }
  return messages;
}

function contentOf(content: Json = '', notes: Notes): Json {
  if (!Array.isArray(content)) return content;
  const parts = content.map((part): Json => {
    const field = (key: string): Json | undefined => valueAt(part, [key]) ?? undefined;
    if (!isBlank(field('annotations'))) notes.add('A text\'s "annotations" were left out.');
    const [text, url] = [field('text') ?? field('refusal'), field('image_url')];
    if (text !== undefined) return toJson({ type: 'text', text });
    if (url !== undefined) return toJson({ type: 'image_url', image_url: { url, detail: field('detail') } });
    const file = { file_id: field('file_id'), filename: field('filename'), file_data: field('file_data') };
    return field('type') === 'input_file' && !field('file_url') ? toJson({ type: 'file', file }) : part;
  });
  return (parts.length === 1 ? valueAt(parts[0], ['text']) : undefined) ?? parts;
}

function choiceOf(choice: Json | undefined, notes: Notes): Json | undefined {
  if (!isObject(choice)) return choice ?? undefined;
  if (choice.get('type') === 'function') return namedChoice(choice);
  notes.add('"tool_choice" was left out: it names no single function.');
  return undefined;
}

function formatOf(format: JsonObject | undefined): Json | undefined {
  if (format?.get('type') !== 'json_schema') return format;
  return toJson({ type: 'json_schema', json_schema: new Map([...format].filter(([key]) => key !== 'type')) });
}
