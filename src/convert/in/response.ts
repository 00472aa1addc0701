import { applyChange, type ChatChange } from '../../chat/change';
import { readArguments } from '../../chat/messages';
import { readChat, withKeys } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { citationsOf } from '../../citations/resolve';
import { anthropicId } from '../../endpoints/anthropic/sources';
import { ReplyDraft } from '../../endpoints/draft';
import { errorInPayload } from '../../endpoints/provider-error';
import { changesForReply } from '../../endpoints/reply-changes';
import { buildRequest } from '../../endpoints/request';
import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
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
import { nowhere, type Labels } from '../../outgoing/labels';
import { profileOf, resolveTarget } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { isBlank } from '../notes';
import { Unconvertible, type Notes } from '../types';
import { messagesOfItems } from './responses-api';

type Vendor = 'openai' | 'mistral' | 'cohere' | 'anthropic';

const listAt = (value: Json | undefined, ...path: (string | number)[]): Json[] => [valueAt(value, path) ?? []].flat();

/** Whose response, or event of one, a value is. */
export function vendorOf(value: Json): Vendor | undefined {
  if (!isObject(value) || value.has('messages')) return undefined;
  const type = asString(value.get('type')) ?? '';
  if (Array.isArray(value.get('choices')) || value.get('object') === 'response' || type.startsWith('response.'))
    return 'openai';
  if (value.has('stop_reason') || /^(?:message|content_block)_/.test(type)) return 'anthropic';
  if (/^(?:message|content|tool-call|tool-plan|citation)-/.test(type)) return 'cohere';
  if (isObject(value.get('message')) && value.has('finish_reason')) return 'cohere';
  return value.get('error') || value.get('object') === 'error' ? 'openai' : undefined;
}

/** A response as a chat of its own. The sources that its citations quote become the documents. */
export function fromResponse(payloads: Json[], notes: Notes): JsonObject {
  const quotes = quotedSources(payloads);
  const ids = [...quotes.keys()];
  if (quotes.size > 0) notes.add('The documents are the sources that the response quotes, not all that the model saw.');
  const chat = readChat(toJson({ messages: [], documents: quotes.size > 0 ? [...quotes.values()] : undefined }));
  const labels: Labels = {
    ofTag: (ref) => [ref],
    ofId(id) {
      // Mistral's number is kept, so that the citation finds its source once that is added.
      const item = quotes.size === 0 && /^\d+$/.test(id) ? Number(id) : ids.indexOf(id);
      return item < 0 ? nowhere(chat) : { group: 0, item };
    },
  };
  return changesForResponse(chat, payloads, notes, labels).reduce(applyChange, chat).root;
}

/** Makes a response the chat's next message, just as a run would have. */
export function changesForResponse(chat: Chat, written: Json[], notes: Notes, labels?: Labels): ChatChange[] {
  const payloads = asCompletion(written, notes) ?? written;
  const texts = payloads.map(printJson);
  const vendor = payloads.map(vendorOf).find(Boolean);
  if (!vendor) throw new Unconvertible("These events are not those of a model's reply.");
  const isMistral = chat.endpoint === 'mistral' || texts.some((text) => /"reference_ids":|"thinking":\[/.test(text));
  const model = payloads
    .map((one) => asString(valueAt(one, ['model']) ?? valueAt(one, ['message', 'model'])))
    .find(Boolean);
  const target = targetOf(chat, vendor === 'openai' && isMistral ? 'mistral' : vendor, model);
  // Whatever the file says, a vendor that cites was shown the sources in its own way.
  const asked =
    vendor === 'openai' ? chat : withKeys(chat, toJsonObject({ grounding: 'native', enable_citations: true }));
  const request = buildRequest(asked, target);
  if ('kind' in request) throw new Unconvertible(request.message);

  const draft = new ReplyDraft(labels ?? request.labels, request.prefix);
  const read = request.reader(draft);
  for (const text of texts) {
    const payload = JSON.parse(text) as object;
    const error = errorInPayload(payload) ?? (read(payload, text), draft.error);
    if (error !== undefined) throw new Unconvertible(`This response is an error, not a message: ${error}`);
  }
  if (!draft.finish) throw new Unconvertible('This response stops before its end. Paste all of it.');
  // Cohere does not name its model, and the endpoint's default would be a guess.
  const reply = { ...draft.toReply(target), model: model ?? chat.model };
  if (reply.finish === 'length') {
    const whole = reply.calls.filter((call) => call.arguments !== '' && readArguments(call.arguments));
    notes.add(
      `A token limit cut the response short${whole.length < reply.calls.length ? ', so its last call was left out' : ''}.`,
    );
    reply.calls = whole;
  }
  const changes = changesForReply(chat, reply);
  noteLosses(payloads, changes.reduce(applyChange, chat), notes);
  return changes;
}

function targetOf(chat: Chat, vendor: Vendor, model: string | undefined): Target {
  const isOwn = profileOf(chat.endpoint ?? '')?.protocol === vendor && chat.endpoint !== 'openai-compatible';
  return resolveTarget(chat, {
    endpoint: isOwn ? chat.endpoint : vendor,
    model: (isOwn && chat.model) || model,
  }) as Target;
}

/** The Responses API's reply, whole or as the last event of its stream, in the form that we have a reader for. */
function asCompletion(payloads: Json[], notes: Notes): Json[] | undefined {
  const last = asObject(valueAt(payloads.at(-1), ['response']) ?? payloads.at(-1));
  if (last?.get('object') !== 'response' || last.get('status') === 'in_progress' || last.get('error')) return undefined;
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

/** By the id that each vendor's reader gives them. */
function quotedSources(payloads: Json[]): Map<string, Json> {
  const sources = new Map<string, Json>();
  for (const payload of payloads) {
    const cohere = listAt(valueAt(payload, ['delta']) ?? payload, 'message', 'citations');
    for (const source of cohere.flatMap((citation) => listAt(citation, 'sources'))) {
      const id = asString(valueAt(source, ['id']));
      const data = asObject(valueAt(source, ['document']) ?? valueAt(source, ['tool_output']));
      if (id === undefined || !data) continue;
      sources.set(id, toJson({ id, data: new Map([...data].filter(([key, value]) => key !== 'id' || value !== id)) }));
    }
    const anthropic = listAt(payload, 'content').flatMap((block) => listAt(block, 'citations'));
    for (const citation of [...anthropic, ...listAt(payload, 'delta', 'citation')]) {
      const field = (key: string): Json | undefined => valueAt(citation, [key]) ?? undefined;
      const type = field('document_index') === undefined ? 'search_result' : 'document';
      if (field(`${type}_index`) === undefined) continue;
      const id = anthropicId(type, field(`${type}_index`));
      const [before, quote] = [asString(valueAt(sources.get(id), ['text'])), asString(field('cited_text')) ?? ''];
      const text = before === undefined ? quote : before.includes(quote) ? before : `${before}\n${quote}`;
      sources.set(id, toJson({ title: field('document_title') ?? field('title'), text }));
    }
  }
  return sources;
}

function noteLosses(payloads: Json[], chat: Chat, notes: Notes): void {
  const citations = citationsOf(chat, chat.messages.slice(-1));
  if (citations.some(({ targets }) => targets.some(({ source }) => !source))) {
    notes.add('A citation has no source here. Add the response to the chat that holds its documents and results.');
  }
  for (const payload of payloads) {
    for (const choice of listAt(payload, 'choices')) {
      if (valueAt(choice, ['index'])) notes.add('Only the first of the choices was taken.');
      const message = valueAt(choice, ['message']) ?? valueAt(choice, ['delta']);
      for (const key of ['annotations', 'audio', 'function_call', 'logprobs']) {
        if (!isBlank(valueAt(message, [key]) ?? valueAt(choice, [key])))
          notes.add(`The response's "${key}" was left out.`);
      }
    }
    for (const block of [...(asArray(valueAt(payload, ['content'])) ?? []), ...listAt(payload, 'content_block')]) {
      const type = asString(valueAt(block, ['type'])) ?? '';
      if (!/^(?:text|tool_use|(?:redacted_)?thinking)$/.test(type))
        notes.add(`The response's "${type}" block was left out.`);
    }
  }
}
