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
import { gptVersion } from '../../profiles/models';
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
import { ANY_MODEL } from '../signatures';
import { check } from './check';
import { messagesOfItems } from './import-items';
import { ENCRYPTED_REASONING, OWN_TOOL_KEYS } from './request';

/** These name what the server has stored, so the request holds only a part of its conversation. */
const STORED_KEYS = ['previous_response_id', 'conversation', 'prompt'];
const READ_KEYS = ['model', 'input', 'instructions', 'tools', 'tool_choice', 'text', 'stream', ...STORED_KEYS];

export const importer: Importer = {
  endpoint: 'openai-responses',
  route: /\/responses$/,
  check,
  isRequest(body, isOnRoute) {
    const input = body.get('input');
    if (body.has('messages') || body.has('cases')) return false;
    return Array.isArray(input) ? input.every(isObject) : typeof input === 'string' && (isOnRoute || body.has('model'));
  },
  readRequest,
  isReply: (payload) =>
    payload.get('object') === 'response' ||
    /^response\./.test(asString(payload.get('type')) ?? '') ||
    (payload.has('status') && Array.isArray(payload.get('output'))),
};

function readRequest(request: JsonObject, context: ImportContext): JsonObject {
  const { notes, readMessages } = context;
  const [model, input, instructions] = ['model', 'input', 'instructions'].map((key) => request.get(key));
  const items = asArray(input)?.filter(isObject) ?? [toJsonObject({ role: 'user', content: input })];
  const system = isBlank(instructions) ? [] : [toJson({ role: 'system', content: instructions })];
  for (const key of STORED_KEYS.filter((one) => request.get(one)))
    notes.add(`The chat lacks its start: ${quoted([key])} names messages that are stored on the server.`);
  const messages = messagesOfItems(items, `responses:${asString(model) ?? ANY_MODEL}`, notes);
  return toJsonObject({
    // Other vendors serve this API too, so only the model tells whose request it is.
    endpoint: gptVersion(asString(model)) > 0 ? 'openai-responses' : undefined,
    model,
    messages: [...system, ...readMessages(messages, ['input'])],
    ...toolsOf(request, items, context),
    ...settingsIn(request, notes),
  });
}

function settingsIn(request: JsonObject, notes: Notes): Record<string, Json | undefined> {
  const found = [...settingsOf(readChat(request))];
  noteOtherKeys(request, [...READ_KEYS, ...found.map(([, { key }]) => key)], "The request's", notes);
  const reasoning = [...(asObject(request.get('reasoning')) ?? [])].filter(([key, value]) => key !== 'effort' && value);
  // Chatfile itself asks for encrypted reasoning, so that entry is not kept.
  const include = listAt(request, 'include').filter((name) => name !== ENCRYPTED_REASONING);
  return {
    ...Object.fromEntries(found.map(([setting, { value }]) => [setting, value])),
    include: include.length > 0 ? include : undefined,
    reasoning: reasoning.length > 0 ? new Map(reasoning) : undefined,
    reasoning_effort: valueAt(request, ['reasoning', 'effort']) ?? undefined,
    verbosity: valueAt(request, ['text', 'verbosity']),
    response_format: nestedFormat(asObject(valueAt(request, ['text', 'format']))),
  };
}

function toolsOf(
  request: JsonObject,
  items: JsonObject[],
  { notes, readTools }: ImportContext,
): Record<'tools' | 'tool_choice', Json | undefined> {
  const added = items
    .filter((item) => item.get('type') === 'additional_tools')
    .flatMap((item) => listAt(item, 'tools'));
  if (added.length > 0) notes.add('The tools of an "additional_tools" item are offered from the start.');
  const declared = request.get('tools');
  let tools = added.length > 0 ? [...listAt(declared), ...added] : declared;
  let choice: Json | undefined = request.get('tool_choice') ?? undefined;
  if (valueAt(choice, ['type']) === 'allowed_tools') {
    const nameOf = (tool: Json): Json | undefined => valueAt(tool, ['name']) ?? valueAt(tool, ['type']);
    const allowed = listAt(choice, 'tools').map(nameOf);
    const kept = listAt(tools).filter((tool) => allowed.includes(nameOf(tool)));
    if (kept.length < listAt(tools).length) notes.add('The tools that "tool_choice" does not allow were left out.');
    [tools, choice] = [kept, valueAt(choice, ['mode'])];
  }
  return { tools: readTools(asArray(tools)?.map(withOwnKeys) ?? tools), tool_choice: choiceOf(choice, notes) };
}

/** A function that has keys of this API's own is put into our form here, since the common reader would drop them. */
function withOwnKeys(tool: Json): Json {
  if (!isObject(tool) || tool.get('type') !== 'function' || !OWN_TOOL_KEYS.some((key) => tool.get(key))) return tool;
  const definition = [...tool].filter(([key, value]) => key !== 'type' && value !== null);
  return toJson({ type: 'function', function: new Map(definition) });
}

function choiceOf(choice: Json | undefined, notes: Notes): Json | undefined {
  if (!isObject(choice)) return choice;
  if (choice.get('type') === 'function') return namedChoice(choice);
  notes.add('"tool_choice" was left out: it names no single function.');
  return undefined;
}

function nestedFormat(format: JsonObject | undefined): Json | undefined {
  if (format?.get('type') !== 'json_schema') return format;
  return toJson({ type: 'json_schema', json_schema: new Map([...format].filter(([key]) => key !== 'type')) });
}
