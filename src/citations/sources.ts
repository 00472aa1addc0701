import { hash } from 'node:crypto';
import { readId } from '../chat/messages';
import type { Chat, Message, ToolCall } from '../chat/types';
import { canonicalText } from '../json/compare';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { parseValue } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printJson } from '../json/print';
import { asObject, asString, isObject, type Json } from '../json/value';
import type { SourceRef } from './refs';

/** One citable item: a document, or a part of a tool's result. */
export interface Source extends SourceRef {
  /** An item inside a JSON string has that string's path. */
  path: Path;
  /** Without the wrapper of a content part or of `{id, data}`. */
  value: Json;
  /** The steps from `path` to `value`: into a string that holds JSON, and through a wrapper. */
  inner: Path;
  /** Where `value` starts in the string that those steps lead to, if it is only a part of that string. */
  offset?: number;
  /** The id that the user gave it, if any. */
  id: string | undefined;
  /** The call whose result holds it; a document has none. */
  call: ToolCall | undefined;
}

/** The documents, if there are any, then every call in order. A call with no result is an empty group. */
export const sourceGroups = memoize((chat: Chat): Source[][] => {
  const documents = chat.documents.map((document, item) => {
    const inner = valueAt(chat.root, document.path) === document.value ? [] : ['data'];
    const source = { group: 0, item, call: undefined, inner, ...document };
    const earlier = earlierDocuments.get(chat)?.[item];
    return earlier && isSameDocument(earlier, source) ? earlier : source;
  });
  documentsRead.set(chat, documents);
  const results = chat.calls.map((call) => {
    const group = groupOfCall(chat, call);
    return call.result ? resultItems(call.result).map((item, i) => ({ group, item: i, call, ...item })) : [];
  });
  return documents.length > 0 ? [documents, ...results] : results;
});

const documentsRead = new WeakMap<Chat, Source[]>();
const earlierDocuments = new WeakMap<Chat, Source[] | undefined>();

/**
 * Lets a new version of a chat share its unchanged documents with the version before it. All that has been worked out
 * about a source is kept by its identity, so a keystroke does not then have every document indexed again.
 */
export function shareDocuments(chat: Chat, earlier: Chat): void {
  if (chat !== earlier) earlierDocuments.set(chat, documentsRead.get(earlier) ?? earlierDocuments.get(earlier));
}

function isSameDocument(a: Source, b: Source): boolean {
  return (
    a.id === b.id &&
    [...a.path, ...a.inner].join() === [...b.path, ...b.inner].join() &&
    printJson(a.value) === printJson(b.value)
  );
}

export function groupOfCall(chat: Chat, call: ToolCall): number {
  return call.ordinal + (chat.documents.length > 0 ? 1 : 0);
}

/** The group of the sources that a message holds in itself. It is negative, so that no tag can name it. */
export function groupOfMessage({ index }: Message): number {
  return -1 - index;
}

export function sourceAt(chat: Chat, { group, item }: SourceRef): Source | undefined {
  return sourceGroups(chat)[group]?.[item];
}

/** Only this many on either side of an item count as its peers, which keeps the check of a long result linear. */
const MOST_PEERS = 10;

const itemsByTool = memoize((chat: Chat) => {
  const [lists, places] = [new Map<string | undefined, Source[]>(), new Map<Source, number>()];
  for (const source of sourceGroups(chat).flat()) {
    places.set(source, lists.get(source.call?.name)?.length ?? 0);
    addToGroup(lists, source.call?.name, source);
  }
  return { lists, places };
});

/** The items that could be mistaken for this one: those near it among the documents, or among the results of its tool. */
export function peersOf(chat: Chat, source: Source): Source[] {
  const { lists, places } = itemsByTool(chat);
  const place = places.get(source);
  if (place === undefined) return [];
  return lists.get(source.call?.name)!.slice(Math.max(0, place - MOST_PEERS), place + MOST_PEERS + 1);
}

/** What `meta.cited` holds. It is in users' files, so it must not change. */
export const hashOfSource = memoize((source: Pick<Source, 'value'>): string => {
  return hash('sha256', canonicalText(source.value)).slice(0, 8);
});

/** What a Mistral model may call it: its id, or the keys of a result that holds its sources by name. */
export function namesOf({ id, value }: Source): string[] {
  const own = id ?? asString(valueAt(value, ['id']));
  if (own !== undefined) return [own];
  return isObject(value) ? [...value.keys()].filter((key) => isObject(value.get(key))) : [];
}

/** Makes a look-up of the latest source before a message that has a given key. */
export function sourceFinder(
  keysOf: (source: Source) => string[],
): (chat: Chat, message: Message, key: string) => Source | undefined {
  const indexOf = memoize((chat: Chat) => {
    const index = new Map<string, Source[]>();
    for (const source of sourceGroups(chat).flat()) {
      for (const key of keysOf(source)) addToGroup(index, key, source);
    }
    return index;
  });
  return (chat, message, key) =>
    indexOf(chat)
      .get(key)
      ?.findLast((source) => isBefore(source, message));
}

export function isBefore({ call }: Source, message: Message): boolean {
  return !call || call.result!.index < message.index;
}

type Item = Pick<Source, 'path' | 'value' | 'inner' | 'id'>;

function resultItems({ path: messagePath, content = null }: Message): Item[] {
  const path = [...messagePath, 'content'];
  const isText = typeof content === 'string';
  const value = isText && /^\s*[[{]/.test(content) ? (parseValue(content) ?? content) : content;
  const members = membersOf(value);
  if (!members) return [{ path, value, inner: [], id: undefined }];
  const step = (i: number): string | number => (isObject(value) ? String(i) : i);
  return members.map((member, i) => {
    const part = unwrapPart(member);
    return isText ? { ...part, path, inner: [step(i), ...part.inner] } : { ...part, path: [...path, step(i)] };
  });
}

function membersOf(value: Json): Json[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isObject(value) || !value.has('0')) return undefined;
  const members = Array.from({ length: value.size }, (_, i) => value.get(String(i)));
  return members.every((member) => member !== undefined) ? members : undefined;
}

function unwrapPart(member: Json): Omit<Item, 'path'> {
  const part = asObject(member);
  // A row of data may have a `type` column too; a content part has nothing else.
  const type = part?.size === 2 ? part.get('type') : undefined;
  if (type === 'text' && part!.has('text')) return { value: part!.get('text')!, inner: ['text'], id: undefined };
  const data = type === 'document' ? valueAt(part, ['document', 'data']) : undefined;
  if (data === undefined) return { value: member, inner: [], id: undefined };
  const parsed = typeof data === 'string' ? asObject(parseValue(data)) : undefined;
  return { value: parsed ?? data, inner: ['document', 'data'], id: readId(valueAt(part, ['document', 'id'])) };
}
