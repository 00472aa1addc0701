import { namedChoice, type Importer } from '../../endpoints/importer';
import { IMPORTERS } from '../../endpoints/registry';
import { valueAt } from '../../json/path';
import { asArray, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isBlank, quoted } from '../notes';
import { Unconvertible, type Notes } from '../types';
import { AI_SDK_SETTINGS } from './ai-sdk';
import { isMessage, readMessageList } from './messages';
import { readTools } from './tools';

const MESSAGE_KEYS = ['messages', 'conversation', 'conversations'];

/** How a client reaches its server, which is no part of a chat and may hold a key. */
const CONNECTION = /^(?:(?:x-)?api[_-]?(?:key|base)|base[_-]?url|authorization|(?:extra_)?headers|extra_query)$/i;

export function messagesKeyOf(root: JsonObject): string | undefined {
  return MESSAGE_KEYS.find((key) => root.has(key));
}

/** The AI SDK's `prompt`, or the `prompt` and `completion` of a TRL data set, as a request with `messages`. */
export function withPromptAsMessages(written: JsonObject): JsonObject | undefined {
  const [prompt, completion = []] = [written.get('prompt'), written.get('completion')];
  const isText = typeof prompt === 'string' && ['completion', 'system', 'tools'].some((key) => written.has(key));
  if (!isText && !asArray(prompt)?.some(isMessage)) return undefined;
  const turns = (role: string, content: Json): Json[] => asArray(content) ?? [toJsonObject({ role, content })];
  const messages = [...turns('user', prompt!), ...turns('assistant', completion)];
  const others = [...written].filter(([key]) => key !== 'prompt' && key !== 'completion');
  return new Map([['messages', messages], ...others]);
}

/** The importer of the protocol whose request this is. `route` is the path that it was sent to, if that is known. */
export function requestImporter(written: JsonObject, route = ''): Importer | undefined {
  // A data set may keep a protocol's messages under a key of its own.
  const listKey = messagesKeyOf(written) ?? 'messages';
  const body = listKey === 'messages' ? written : new Map(written).set('messages', written.get(listKey)!);
  return IMPORTERS.find((importer) => importer.isRequest(body, importer.route.test(route)));
}

/** A request of any protocol, or a data set's row. */
export function fromRequest(written: JsonObject, notes: Notes, route = ''): JsonObject {
  const importer = requestImporter(written, route);
  if (!importer) return readCommon(written, notes);
  return importer.readRequest(written, {
    notes,
    route,
    readCommon: (body) => readCommon(body, notes),
    readMessages: (list, path) => readMessageList(list, path, notes),
    readTools: (tools) => readTools(tools, notes),
  });
}

/** Whatever is already in our form stays as written, and in its place. */
function readCommon(written: JsonObject, notes: Notes): JsonObject {
  const listKey = messagesKeyOf(written);
  const list = listKey === undefined ? [] : asArray(written.get(listKey));
  if (!list) throw new Unconvertible(`${quoted([listKey!])} must be a list.`, [listKey!]);
  const root: JsonObject = new Map(listKey === undefined && !written.has('cases') ? [['messages', []]] : []);
  for (const [key, value] of written) {
    if (key === listKey) {
      root.set('messages', readMessageList(list, [key], notes));
    } else if (key === 'tools' || (key === 'functions' && !written.has('tools'))) {
      const tools = readTools(value, notes, key === 'tools' && listKey !== 'conversations' && Array.isArray(value));
      if (tools) root.set('tools', tools);
    } else if (key === 'documents' && !Array.isArray(value ?? [])) {
      throw new Unconvertible('"documents" must be a list.', [key]);
    } else if (key === 'function_call' && !written.has('tool_choice')) {
      root.set('tool_choice', isObject(value) ? namedChoice(value) : value);
    } else if (key === 'toolChoice' && !written.has('tool_choice')) {
      const name = valueAt(value, ['toolName']);
      root.set('tool_choice', name === undefined ? value : namedChoice(toJsonObject({ name })));
    } else if (CONNECTION.test(key)) {
      notes.add(`${quoted([key])} was left behind: a chat file holds no key and no address.`);
    } else {
      root.set(AI_SDK_SETTINGS.get(key) ?? key, value);
    }
  }
  takeSystem(root, notes);
  return root;
}

function takeSystem(root: JsonObject, notes: Notes): void {
  const system = root.get('system');
  root.delete('system');
  if (isBlank(system)) return;
  const blocks = asArray(system);
  const isMarked = blocks?.some((block) => valueAt(block, ['cache_control']));
  const texts = blocks?.flatMap((block) => asString(valueAt(block, ['text']) ?? block) ?? []);
  if (texts?.length !== blocks?.length) notes.add('A "system" block that is not text was left out.');
  // Only a block can carry a cache mark.
  const content = isMarked ? system : (texts?.join('\n\n') ?? system);
  root.set('messages', [toJsonObject({ role: 'system', content }), ...(asArray(root.get('messages')) ?? [])]);
}
