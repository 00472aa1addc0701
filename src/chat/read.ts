import { memoize } from '../common/memo';
import { parseDocument, type JsonDocument } from '../json/parse';
import { below, valueAt, type Path } from '../json/path';
import {
  asArray,
  asBoolean,
  asNumber,
  asObject,
  asString,
  isObject,
  toJsonObject,
  type Json,
  type JsonObject,
} from '../json/value';
import type { LoadedChat } from './loaded';
import { readId, readMessages } from './messages';
import type { Chat, ChatDocument, HostedTool, Tool, ToolChoice } from './types';

const DEFAULT_MAX_STEPS = 10;

/** One version of a file: its text with positions, and what that means. */
export interface ChatFile {
  json: JsonDocument;
  chat: Chat;
  /** Set if `json` joins several files, or other places of one: see `joinedFile`. */
  loaded?: LoadedChat;
}

/** Never throws: a half-typed file gives a partial chat, and `json.problems`. */
export function readChatFile(text: string): ChatFile {
  const json = parseDocument(text);
  return { json, chat: readChat(json.value) };
}

export function readChat(value: Json | undefined): Chat {
  if (Array.isArray(value)) return readRoot(new Map([['messages', value]]), []);
  const root = asObject(value) ?? new Map<string, Json>();
  return readRoot(root, [root.has('conversation') && !root.has('messages') ? 'conversation' : 'messages']);
}

/** The chat with some top-level keys replaced whole, as a variant or a flag does. `undefined` removes a key. */
export function withKeys(chat: Chat, keys: Iterable<readonly [string, Json | undefined]>): Chat {
  const root = new Map(chat.root);
  for (const [key, value] of keys) {
    const name = key === 'messages' || key === 'conversation' ? messagesKey(chat.messagesPath) : key;
    if (value === undefined) root.delete(name);
    else root.set(name, value);
  }
  return readRoot(root, chat.messagesPath);
}

/** The chat with another list of messages. The rest is not read again, since a run does this at every step. */
export function withMessages(chat: Chat, list: Json[]): Chat {
  const root = new Map(chat.root).set(messagesKey(chat.messagesPath), list);
  const { messages, calls } = readMessages(list, chat.messagesPath);
  return { ...chat, root, messages, calls };
}

export function withUserMessage(chat: Chat, content: Json | undefined): Chat {
  return withMessages(chat, [...rawMessages(chat), toJsonObject({ role: 'user', content })]);
}

/** The chat as it was before the message at this place in the file's list. */
export function chatBefore(chat: Chat, index: number): Chat {
  return withMessages(chat, rawMessages(chat).slice(0, index));
}

/** The list of messages as it is written. */
export function rawMessages({ root, messagesPath }: Pick<Chat, 'root' | 'messagesPath'>): Json[] {
  return asArray(root.get(messagesKey(messagesPath))) ?? [];
}

function messagesKey(messagesPath: Path): string {
  return String(messagesPath[0] ?? 'messages');
}

function readRoot(root: JsonObject, messagesPath: Path): Chat {
  const { messages, calls } = readMessages(rawMessages({ root, messagesPath }), messagesPath);
  const { tools, hostedTools } = readTools(asArray(root.get('tools')) ?? NO_TOOLS);
  const grounding = root.get('grounding');
  return {
    root,
    messagesPath,
    messages,
    calls,
    tools,
    hostedTools,
    documents: (asArray(root.get('documents')) ?? []).map(readDocument),
    toolChoice: readToolChoice(root.get('tool_choice'), tools),
    grounding: grounding === 'native' || grounding === 'inline' ? grounding : 'auto',
    enableCitations: asBoolean(root.get('enable_citations')),
    endpoint: asString(root.get('endpoint')),
    model: asString(root.get('model')),
    maxSteps: asNumber(root.get('max_steps')) ?? DEFAULT_MAX_STEPS,
  };
}

/** Keys of a function's definition that go only to the providers that know them. */
export const VENDOR_TOOL_KEYS = [
  'cache_control',
  'defer_loading',
  'input_examples',
  'allowed_callers',
  'eager_input_streaming',
];

const NO_TOOLS: Json[] = [];

/** Memoized, since many chats may inherit the same list from one base. */
const readTools = memoize((list: Json[]) => ({
  tools: list.map(readTool).filter((tool) => tool !== undefined),
  hostedTools: list.flatMap((raw, index): HostedTool | [] => {
    const kind = hostedKind(raw);
    return kind === undefined || !isObject(raw) ? [] : { path: ['tools', index], raw, kind };
  }),
}));

/** Gemini and Bedrock name a tool of their own by its key. */
export const KEYED_TOOL =
  /^(?:google|enterprise|url_?[cC]ontext|code_?[eE]xecution|file_?[sS]earch|computer_?[uU]se|retrieval|systemTool)/;
export const FUNCTION_TYPE = /^(?:[fF]unction|custom)$/;
/** Anthropic defines these, but the client runs them. So they are both among `tools` and among `hostedTools`. */
const RUN_BY_CLIENT = /^(?:bash|text_editor|memory|computer)_\d{8}$/;
/** A function with a mistyped `type` still has one of these. */
export const FUNCTION_KEYS = ['function', 'input_schema', 'inputSchema', '$file'];

/** Gives `undefined` for anything but a provider's own tool. */
export function hostedKind(tool: Json): string | undefined {
  if (!isObject(tool) || FUNCTION_KEYS.some((key) => tool.has(key))) return undefined;
  const type = asString(tool.get('type'));
  if (type === undefined) return tool.size === 1 ? [...tool.keys()].find((key) => KEYED_TOOL.test(key)) : undefined;
  const isFunction = FUNCTION_TYPE.test(type) || (tool.has('name') && tool.has('parameters'));
  return isFunction ? undefined : type;
}

function readTool(raw: Json, index: number): Tool | undefined {
  if (!isObject(raw)) return undefined;
  const kind = hostedKind(raw);
  if (kind !== undefined && !RUN_BY_CLIENT.test(kind)) return undefined;
  const path = ['tools', index];
  const wrapped = asObject(raw.get('function'));
  const definition = wrapped ?? raw;
  return {
    path,
    functionPath: wrapped ? below(path, 'function') : path,
    definition,
    name: asString(definition.get('name')) ?? '',
    description: asString(definition.get('description')),
    // Anthropic's name for them.
    parameters: definition.get(definition.has('parameters') ? 'parameters' : 'input_schema'),
  };
}

function readDocument(raw: Json, index: number): ChatDocument {
  const object = asObject(raw);
  const id = readId(object?.get('id'));
  const isWrapper = object?.has('data') && object.size === (object.has('id') ? 2 : 1);
  return { path: ['documents', index], value: isWrapper ? object!.get('data')! : raw, id };
}

function readToolChoice(raw: Json | undefined, tools: Tool[]): ToolChoice | undefined {
  if (raw === undefined) return undefined;
  const name = asString(valueAt(raw, ['function', 'name']) ?? valueAt(raw, ['name']));
  if (name !== undefined) return { kind: 'named', name };
  // Anthropic writes `{"type": "none"}`.
  const word = asString(valueAt(raw, ['type']) ?? raw)?.toLowerCase();
  if (word === 'auto' || word === 'none') return { kind: word };
  if (word === 'any' || word === 'required') return { kind: 'required' };
  const tool = tools.find((declared) => declared.name === raw);
  return tool && { kind: 'named', name: tool.name };
}
