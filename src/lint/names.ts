import { readChat, type ChatFile } from '../chat/read';
import type { Chat, Tool, ToolCall } from '../chat/types';
import { variantsOf } from '../chat/variants';
import { setValue, type TextEdit } from '../json/edit';
import { addToGroup } from '../common/groups';
import { keyRangeOf, rangeOf } from '../json/locate';
import type { JsonDocument, Range } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, asString, type Json } from '../json/value';
import { callIds } from '../outgoing/call-ids';
import { memoizeLast } from './memo';
import { expectedCallsOf, objectsIn } from './placed';
import { toolsByName } from './schemas';
import type { Fix } from './types';

/** One place where a tool's name or a call's id is written. */
export interface Mention {
  name: string;
  path: Path;
  /** A `handler` is written as a key; every other is a value. */
  place: 'definition' | 'call' | 'result' | 'handler' | 'choice' | 'expect' | 'started';
}

export const CHOICE_WORDS = ['auto', 'none', 'any', 'required'];

/** Every mention of every tool name, in the variants too. */
export const toolMentions = memoizeLast((chat: Chat): Mention[] => [
  ...ownMentions(chat),
  ...variantsOf(chat).flatMap(({ keys, path }) =>
    ownMentions(readChat(keys)).map((mention) => ({ ...mention, path: [...path, ...mention.path] })),
  ),
]);

/** The tools that the top level or any variant declares. Of those with one name, the first. */
export const toolsInFile = memoizeLast((chat: Chat): ReadonlyMap<string, Tool> => {
  if (!chat.root.has('variants')) return toolsByName(chat);
  const tools = [chat, ...variantsOf(chat).map(({ keys }) => readChat(keys))].flatMap((one) => one.tools);
  return toolsByName({ ...chat, tools });
});

export const ownMentions = memoizeLast((chat: Chat): Mention[] => {
  const mentions: Mention[] = [];
  const add = (place: Mention['place'], name: string | undefined, path: Path): void => {
    if (name) mentions.push({ name, path, place });
  };
  for (const tool of chat.tools) add('definition', tool.name, [...tool.functionPath, 'name']);
  for (const call of chat.calls) add('call', call.name, [...call.functionPath, 'name']);
  for (const { role, raw, path } of chat.messages) {
    if (role === 'tool') add('result', asString(raw.get('name')), [...path, 'name']);
  }
  for (const key of asObject(chat.root.get('handlers'))?.keys() ?? []) {
    if (key !== '*') add('handler', key, ['handlers', key]);
  }
  const choice = choicePath(chat.root.get('tool_choice'));
  if (choice) add('choice', asString(valueAt(chat.root, choice)), choice);
  for (const { keys, path } of expectedCallsOf(chat)) add('expect', asString(keys.get('name')), [...path, 'name']);
  return mentions;
});

/** A call's id, where it is written for this call: a later turn may use the same id for another. */
export function idMentions({ id, path, result, message }: ToolCall): Mention[] {
  if (id === undefined) return [];
  const mentions: Mention[] = [{ name: id, path: [...path, 'id'], place: 'definition' }];
  if (result?.raw.has('tool_call_id'))
    mentions.push({ name: id, path: [...result.path, 'tool_call_id'], place: 'result' });
  const started = asArray(message.meta?.get('started'))?.indexOf(id) ?? -1;
  if (started >= 0) mentions.push({ name: id, path: [...message.path, 'meta', 'started', started], place: 'started' });
  return mentions;
}

/** Quotes included. */
function rangeOfMention(json: JsonDocument, { path, place }: Mention): Range {
  return place === 'handler' ? keyRangeOf(json, path) : rangeOf(json, path);
}

export function renameTool({ json, chat }: ChatFile, from: string, to: string): TextEdit[] {
  return toolMentions(chat)
    .filter(({ name }) => name === from)
    .map((mention) => ({ ...rangeOfMention(json, mention), text: JSON.stringify(to) }));
}

/** Cohere's citations name a result as `ID:ITEM`, so they follow the id. */
export function renameCall(json: JsonDocument, chat: Chat, call: ToolCall, to: string): TextEdit[] {
  const edits = idMentions(call).map((mention) => ({ ...rangeOfMention(json, mention), text: JSON.stringify(to) }));
  for (const { path, item } of citingIds(chat).get(call) ?? []) {
    edits.push({ ...rangeOf(json, path), text: JSON.stringify(to + item) });
  }
  return edits;
}

/** Gives a call, and its result, an id that every provider takes and no other call has. */
export function newIdFix(chat: Chat, call: ToolCall, safe: boolean): Fix {
  const id = freshIds(chat)[call.ordinal]!;
  const { path, result } = call;
  const edits = (json: JsonDocument): TextEdit[] => [
    ...(call.id === undefined ? setValue(json, [...path, 'id'], id) : renameCall(json, chat, call, id)),
    ...(result && (call.id === undefined || !result.raw.has('tool_call_id'))
      ? setValue(json, [...result.path, 'tool_call_id'], id)
      : []),
  ];
  return { title: `Use the id "${id}" for the call and its result`, safe, edits };
}

const freshIds = memoizeLast((chat: Chat) => callIds(chat, /^$/));

const citingIds = memoizeLast((chat: Chat) => {
  const latest = new Map<string | undefined, ToolCall>();
  const found = new Map<ToolCall, { path: Path; item: string }[]>();
  for (const { raw, path, calls } of chat.messages) {
    for (const source of objectsIn({ keys: raw, path }, 'citations').flatMap((one) => objectsIn(one, 'sources'))) {
      const [, id = '', item = ''] = /^(.*)(:\d+)$/.exec(asString(source.keys.get('id')) ?? '') ?? [];
      const call = latest.get(id);
      if (call) addToGroup(found, call, { path: [...source.path, 'id'], item });
    }
    for (const call of calls) latest.set(call.id, call);
  }
  return found;
});

function choicePath(choice: Json | undefined): Path | undefined {
  if (typeof choice === 'string') return CHOICE_WORDS.includes(choice.toLowerCase()) ? undefined : ['tool_choice'];
  return valueAt(choice, ['function']) === undefined ? ['tool_choice', 'name'] : ['tool_choice', 'function', 'name'];
}
