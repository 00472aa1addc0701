import { valueAt } from '../../json/path';
import { asArray, asString, isObject, toJson, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isBlank, quoted } from '../notes';
import type { Notes } from '../types';

// Vercel's AI SDK has two forms: model messages, whose parts are in `content`, and the UI messages of `useChat`, whose
// parts are in `parts`. A UI message holds all the steps of a turn, and each call holds its own result.

/** The options of `generateText` and `streamText` that a chat file spells differently. */
export const AI_SDK_SETTINGS = new Map(
  Object.entries({
    maxOutputTokens: 'max_tokens',
    maxTokens: 'max_tokens',
    topP: 'top_p',
    topK: 'top_k',
    stopSequences: 'stop',
    presencePenalty: 'presence_penalty',
    frequencyPenalty: 'frequency_penalty',
  }),
);

const typeOf = (part: Json | undefined): string => asString(valueAt(part, ['type'])) ?? '';

export function isAiSdkMessage(message: JsonObject): boolean {
  if (asArray(message.get('parts'))?.some(typeOf) || message.has('toolInvocations')) return true;
  return asArray(message.get('content'))?.some((part) => isOwnPart(part, message.get('role'))) ?? false;
}

function isOwnPart(part: Json, role: Json | undefined): boolean {
  if (!isObject(part)) return false;
  if (/^tool-(?:call|result)$/.test(typeOf(part))) return part.has('toolCallId');
  if (role === 'tool') return false;
  const hasMediaType = part.has('mediaType') || part.has('mimeType');
  return typeOf(part) === 'reasoning' ? part.has('text') : /^(?:file|image)$/.test(typeOf(part)) && hasMediaType;
}

/** One message as ours: each result is a message of its own, and so is each step after one. */
export function fromAiSdkMessage(message: JsonObject, notes: Notes): JsonObject[] {
  const role = message.get('role')!;
  const steps: JsonObject[][] = [[]];
  for (const part of partsOf(message)) {
    const step = steps.at(-1)!;
    if (typeOf(part) === 'step-start') steps.push([]);
    else if (isProse(part) && step.some(hasResult)) steps.push([part]);
    else step.push(part);
    if (!isBlank(part.get('providerOptions') ?? part.get('providerMetadata') ?? part.get('callProviderMetadata')))
      notes.add("A part's options for its provider were left out.");
  }
  const messages = steps.flatMap((parts) => readStep(role, parts, notes));
  // The other keys stay, so that the import names any which hold content.
  const others = [...message].filter(([key]) => !/^(?:role|content|parts|toolInvocations|id|createdAt)$/.test(key));
  return messages.map((one, i) => (i === 0 ? new Map([...one, ...others]) : one));
}

/** Version 4 repeats a UI message's text in `content`, and its calls in `toolInvocations`. */
function partsOf(message: JsonObject): JsonObject[] {
  const [parts, content] = [asArray(message.get('parts')), message.get('content')];
  const invocations = asArray(message.get('toolInvocations')) ?? [];
  const all = parts?.length
    ? parts
    : [
        ...invocations.map((toolInvocation) => toJson({ type: 'tool-invocation', toolInvocation })),
        ...(isBlank(content) ? [] : [content!].flat()),
      ];
  return all.map((part) => {
    const invocation = valueAt(part, ['toolInvocation']);
    if (isObject(invocation)) return new Map(invocation).set('type', 'dynamic-tool');
    return isObject(part) ? part : toJsonObject({ type: 'text', text: part });
  });
}

function readStep(role: Json, parts: JsonObject[], notes: Notes): JsonObject[] {
  const [content, calls, results]: [Json[], Json[], JsonObject[]] = [[], [], []];
  let reasoning = '';
  for (const part of parts) {
    const type = typeOf(part);
    if (type === 'reasoning') {
      reasoning += asString(part.get('text') ?? part.get('reasoning')) ?? '';
    } else if (/^(?:source|tool-approval)/.test(type)) {
      notes.add(`A message's ${quoted([type])} part was left out.`);
    } else if (part.has('toolCallId')) {
      const [id, name] = [part.get('toolCallId'), part.get('toolName') ?? type.replace(/^tool-/, '')];
      const args = part.get('input') ?? part.get('args') ?? part.get('rawInput') ?? {};
      if (type !== 'tool-result') calls.push(toJson({ id, type: 'function', function: { name, arguments: args } }));
      if (hasResult(part))
        results.push(toJsonObject({ role: 'tool', tool_call_id: id, name, content: resultOf(part) }));
    } else {
      content.push(contentPart(part));
    }
  }
  if (content.length === 0 && calls.length === 0 && !reasoning) return results;
  const message = toJsonObject({
    role,
    reasoning_content: reasoning || undefined,
    content: content.length > 0 ? textOrParts(content) : undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  });
  return [message, ...results];
}

function isProse(part: JsonObject): boolean {
  return /^(?:text|reasoning)$/.test(typeOf(part));
}

function hasResult(part: JsonObject): boolean {
  if (!part.has('toolCallId')) return false;
  const isOver = /^(?:result$|output-)/.test(asString(part.get('state')) ?? '');
  return isOver || typeOf(part) === 'tool-result' || part.has('output') || part.has('result');
}

function resultOf(part: JsonObject): Json {
  const denial = (reason: Json | undefined): Json => toJson({ error: reason ?? 'The user denied this call.' });
  if (part.get('state') === 'output-error') return toJson({ error: part.get('errorText') ?? '' });
  if (part.get('state') === 'output-denied') return denial(valueAt(part, ['approval', 'reason']));
  const output = part.get('output') ?? part.get('result') ?? null;
  if (part.get('isError') === true) return toJson({ error: output });
  // Only a model message wraps its output as {type, value}.
  const type = typeOf(part) === 'tool-result' && part.has('output') ? typeOf(output) : '';
  if (type === 'execution-denied') return denial(valueAt(output, ['reason']));
  const value = valueAt(output, ['value']);
  if (value === undefined) return output;
  if (type === 'content' && Array.isArray(value)) return textOrParts(value.map(contentPart));
  if (/^error-(?:text|json)$/.test(type)) return toJson({ error: value });
  return /^(?:text|json)$/.test(type) ? value : output;
}

function contentPart(part: Json): Json {
  const field = (key: string): string | undefined => asString(valueAt(part, [key]));
  if (typeOf(part) === 'text') return toJson({ type: 'text', text: field('text') ?? '' });
  const data = field('image') ?? field('data') ?? field('url');
  if (data === undefined || !/^(?:image|file|media)/.test(typeOf(part))) return part;
  const isImage = typeOf(part).startsWith('image');
  const mediaType = field('mediaType') ?? field('mimeType') ?? (isImage ? 'image/jpeg' : 'application/octet-stream');
  const url = /^(?:https?|data):/.test(data) ? data : `data:${mediaType};base64,${data}`;
  if (mediaType.startsWith('image/')) return toJson({ type: 'image_url', image_url: { url } });
  return toJson({ type: 'file', file: { filename: field('filename'), file_data: url } });
}

function textOrParts(parts: Json[]): Json {
  return parts.length === 1 && typeOf(parts[0]) === 'text' ? valueAt(parts[0], ['text'])! : parts;
}
