// OpenTelemetry spans, as OTLP JSON or as an SDK prints them, with OpenInference's attributes or the GenAI conventions'.
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asArray, asObject, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isResponse } from '../in/response';
import type { Notes } from '../types';
import { documentOf, listOf, outcomeOf, parsed, requestOf } from './messages';
import type { ModelCall, Step, TraceReader } from './types';

const MODEL_OPERATIONS = ['chat', 'generate_content', 'text_completion'];

export const readSpans: TraceReader = (value, notes) => {
  const resources = asArray(valueAt(value, ['resourceSpans']));
  const isSpan = valueAt(value, ['attributes']) !== undefined && traceOf(value) !== undefined;
  if (!resources && !isSpan) return undefined;
  const scopes = resources?.flatMap((resource) => listOf(valueAt(resource, ['scopeSpans'])));
  const spans = scopes?.flatMap((scope) => listOf(valueAt(scope, ['spans']))) ?? [value];
  return spans.flatMap((span) => stepOf(span, notes) ?? []);
};

function stepOf(span: Json, notes: Notes): Step | undefined {
  const attributes = attributesOf(valueAt(span, ['attributes']));
  const place = { trace: traceOf(span), time: startOf(span) };
  const kind = attributes.get('openinference.span.kind') ?? valueAt(span, ['span_kind']);
  const passages = [
    ...listOf(attributes.get('gen_ai.retrieval.documents')),
    ...itemsUnder(attributes, 'retrieval.documents', 'document'),
  ];
  if (passages.length > 0) return { kind: 'retrieval', ...place, documents: passages.map(documentOf) };
  const isError = /ERROR|^2$/.test(
    printAsText(valueAt(span, ['status', 'status_code']) ?? valueAt(span, ['status', 'code']) ?? ''),
  );
  const error = isError
    ? (valueAt(span, ['status', 'description']) ?? valueAt(span, ['status', 'message']) ?? 'The call failed.')
    : undefined;
  if (kind === 'LLM') return { ...fromOpenInference(attributes, error, notes), ...place };
  // An agent's span repeats the messages of the calls below it.
  const operation = asString(attributes.get('gen_ai.operation.name'));
  const isCall =
    operation === undefined ? attributes.has('gen_ai.input.messages') : MODEL_OPERATIONS.includes(operation);
  return isCall ? { ...fromGenAi(attributes, error, notes), ...place } : undefined;
}

function fromGenAi(attributes: JsonObject, error: Json | undefined, notes: Notes): ModelCall {
  const settings = new Map(membersUnder(attributes, 'gen_ai.request').filter(([key]) => !key.includes('.')));
  if (settings.has('stop_sequences')) settings.set('stop', settings.get('stop_sequences')!).delete('stop_sequences');
  const tools = listOf(attributes.get('gen_ai.tool.definitions'));
  if (tools.length > 0) settings.set('tools', tools);
  const instructions = listOf(attributes.get('gen_ai.system_instructions'));
  const system = instructions.length > 0 ? [toJsonObject({ role: 'system', parts: instructions })] : [];
  const input = listOf(attributes.get('gen_ai.input.messages'));
  return {
    kind: 'call',
    request: input.length > 0 ? requestOf([...system, ...input], settings, notes) : undefined,
    outcome: outcomeOf(attributes.get('gen_ai.output.messages'), error, notes),
  };
}

/** The provider's own request and response say most, where the span has them. Otherwise the flattened messages do. */
function fromOpenInference(attributes: JsonObject, error: Json | undefined, notes: Notes): ModelCall {
  const [input, output] = [parsed(attributes.get('input.value')), parsed(attributes.get('output.value'))];
  const isWhole = isObject(input) && input.has('model') && output !== undefined && isResponse(output);
  if (isWhole)
    return { kind: 'call', request: requestOf(input, undefined, notes), outcome: outcomeOf(output, error, notes) };
  const messagesUnder = (prefix: string): Json[] => itemsUnder(attributes, prefix, 'message').map(unflattenedMessage);
  const tools = itemsUnder(attributes, 'llm.tools', 'tool').map((tool) => parsed(tool.get('json_schema')) ?? tool);
  const settings = new Map([
    ...toJsonObject({ model: attributes.get('llm.model_name') }),
    ...(asObject(parsed(attributes.get('llm.invocation_parameters'))) ?? []),
    ...toJsonObject({ tools: tools.length > 0 ? tools : undefined }),
  ]);
  const [asked, replies] = [messagesUnder('llm.input_messages'), messagesUnder('llm.output_messages')];
  return {
    kind: 'call',
    request: requestOf(asked.length > 0 ? asked : input, settings, notes),
    outcome: outcomeOf(replies.length > 0 ? replies : output, error, notes),
  };
}

function unflattenedMessage(message: JsonObject): Json {
  const parts = itemsUnder(message, 'contents', 'message_content').map((part) =>
    part.has('image.image.url')
      ? toJsonObject({ type: 'image_url', image_url: { url: part.get('image.image.url') } })
      : part,
  );
  const calls = itemsUnder(message, 'tool_calls', 'tool_call').map((call) => ({
    id: call.get('id'),
    type: 'function',
    function: { name: call.get('function.name'), arguments: parsed(call.get('function.arguments')) ?? {} },
  }));
  return toJsonObject({
    role: message.get('role') ?? 'assistant',
    content: parts.length > 0 ? parts : message.get('content'),
    tool_calls: calls.length > 0 ? calls : undefined,
    tool_call_id: message.get('tool_call_id'),
  });
}

/** OpenInference spells a list of objects as `PREFIX.0.WRAPPER.key`. Gives each item with the rest of its keys. */
function itemsUnder(attributes: JsonObject, prefix: string, wrapper: string): JsonObject[] {
  const items = new Map<number, JsonObject>();
  for (const [rest, value] of membersUnder(attributes, prefix)) {
    const [index, name, ...key] = rest.split('.');
    if (name !== wrapper) continue;
    items.set(Number(index), (items.get(Number(index)) ?? new Map<string, Json>()).set(key.join('.'), value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

function membersUnder(attributes: JsonObject, prefix: string): [string, Json][] {
  return [...attributes].flatMap(([key, value]) =>
    key.startsWith(`${prefix}.`) ? [[key.slice(prefix.length + 1), value]] : [],
  );
}

/** OTLP writes a list of `{key, value}`, and wraps each value in the name of its type. */
function attributesOf(written: Json | undefined): JsonObject {
  if (isObject(written)) return written;
  return new Map(
    listOf(written).map((entry) => [printAsText(valueAt(entry, ['key']) ?? ''), unwrapped(valueAt(entry, ['value']))]),
  );
}

function unwrapped(wrapper: Json | undefined): Json {
  const [[type, value] = ['', null]] = asObject(wrapper) ?? [];
  if (type === 'arrayValue') return listOf(valueAt(value, ['values'])).map(unwrapped);
  if (type === 'kvlistValue') return attributesOf(valueAt(value, ['values']));
  return type === 'intValue' && typeof value === 'string' ? Number(value) : value;
}

function traceOf(span: Json): string | undefined {
  return asString(valueAt(span, ['traceId']) ?? valueAt(span, ['context', 'trace_id']));
}

/** In milliseconds. OTLP counts nanoseconds, JavaScript's console microseconds, and Python's writes a date. */
function startOf(span: Json): number {
  const field = (key: string): string => printAsText(valueAt(span, [key]) ?? '');
  return (
    Number(field('startTimeUnixNano')) / 1e6 || Number(field('timestamp')) / 1e3 || Date.parse(field('start_time'))
  );
}
