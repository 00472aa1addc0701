import { readChat } from '../chat/read';
import type { Chat, ToolCall } from '../chat/types';
import { setValue, type TextEdit } from '../json/edit';
import { keyRangeOf, rangeOf } from '../json/locate';
import type { JsonDocument, Range } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, asString } from '../json/value';
import { callIds } from '../outgoing/call-ids';
import { memoizeLast } from './memo';
import { allTools, expectationsOf, levelsOf, objectsIn, type Placed } from './schemas';
import type { Fix } from './types';

/** One place where a tool's name or a call's id is written. */
export interface Mention {
  name: string;
  path: Path;
  /** A `handler` is written as a key; every other is a value. */
  place: 'definition' | 'call' | 'result' | 'handler' | 'choice' | 'expect' | 'started';
}

export const CHOICE_WORDS = ['auto', 'none', 'any', 'required'];

/** Every mention of every tool name. */
export const toolMentions = memoizeLast((chat: Chat): Mention[] => {
  const mentions: Mention[] = [];
  const add = (place: Mention['place'], name: string | undefined, path: Path): void => {
    if (name) mentions.push({ name, path, place });
  };
  for (const tool of allTools(chat)) add('definition', tool.name, [...tool.functionPath, 'name']);
  for (const level of levelsOf(chat)) {
    const { calls, messages } = level.path.length === 0 ? chat : readChat(level.keys);
    for (const call of calls) add('call', call.name, [...level.path, ...call.functionPath, 'name']);
    for (const { role, raw, path } of messages) {
      if (role === 'tool') add('result', asString(raw.get('name')), [...level.path, ...path, 'name']);
    }
    for (const key of asObject(level.keys.get('handlers'))?.keys() ?? []) {
      if (key !== '*') add('handler', key, [...level.path, 'handlers', key]);
    }
    const choice = choicePath(level);
    if (choice) add('choice', asString(valueAt(level.keys, choice)), [...level.path, ...choice]);
  }
  for (const { keys, path } of expectationsOf(chat).flatMap((expect) => objectsIn(expect, 'calls'))) {
    add('expect', asString(keys.get('name')), [...path, 'name']);
  }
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
export function rangeOfMention(json: JsonDocument, { path, place }: Mention): Range {
  return place === 'handler' ? keyRangeOf(json, path) : rangeOf(json, path);
}

export function renameTool(json: JsonDocument, chat: Chat, from: string, to: string): TextEdit[] {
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
      if (call) found.set(call, [...(found.get(call) ?? []), { path: [...source.path, 'id'], item }]);
    }
    for (const call of calls) latest.set(call.id, call);
  }
  return found;
});

function choicePath({ keys }: Placed): Path | undefined {
  const choice = keys.get('tool_choice');
  if (typeof choice === 'string') return CHOICE_WORDS.includes(choice.toLowerCase()) ? undefined : ['tool_choice'];
  return valueAt(choice, ['function']) === undefined ? ['tool_choice', 'name'] : ['tool_choice', 'function', 'name'];
}
