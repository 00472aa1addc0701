// What an answer's own marks can name: documents, results, and the passages that an app wrote into a message.
import { readId } from '../chat/messages';
import type { Chat, Message } from '../chat/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { valueAt } from '../json/path';
import { asArray, asObject } from '../json/value';
import { passagesIn } from './pasted';
import type { SourceRef } from './refs';
import { sourceText } from './source-text';
import { groupOfCall, groupOfMessage, sourceGroups, type Source } from './sources';

/** A passage inside a message. No tag can name it, so its group is the message's own. */
interface PastedSource extends Source {
  pastedIn: Message;
}

export function isPasted(source: Source): source is PastedSource {
  return 'pastedIn' in source;
}

const passagesOfPrompt = memoize((message: Message) =>
  message.role === 'assistant' ? [] : message.passages.map((passage) => ({ passage, found: passagesIn(passage.text) })),
);

/** The numbered or tagged passages of a system, developer or user message. */
export const pastedSources = memoize((message: Message): PastedSource[] =>
  passagesOfPrompt(message)
    .flatMap(({ passage: { path, text }, found }) =>
      found.map(({ start, end, label }) => ({ path, value: text.slice(start, end), offset: start, id: label })),
    )
    .map((one, item) => ({
      ...one,
      group: groupOfMessage(message),
      item,
      inner: [],
      call: undefined,
      pastedIn: message,
    })),
);

/** What the user wrote, without the passages that an app pasted among it. */
export function ownWordsOf(message: Message): string {
  return passagesOfPrompt(message)
    .flatMap(({ passage: { text }, found }) =>
      [...found, undefined].map((next, i) => text.slice(found[i - 1]?.end ?? 0, next?.labelStart)),
    )
    .join('\n');
}

const LIST_KEY = /^(?:\w+_)?(?:results|documents|docs|passages|chunks|hits|matches|sources|snippets)$/i;

/** A result that is one item to a tag may still hold a list of passages, and a mark names one of those. */
export const passagesOfResult = memoize((whole: Source): PastedSource[] => {
  const { value, path, inner } = whole;
  const result = whole.call!.result!;
  const [key, list] = [...(asObject(value) ?? [])].find(([name, one]) => LIST_KEY.test(name) && asArray(one)) ?? [];
  const isInString = typeof result.content === 'string' || inner.length > 0;
  const parts =
    typeof value === 'string'
      ? passagesIn(value, true).map(({ start, end, label }) => ({
          value: value.slice(start, end),
          offset: start,
          id: label,
        }))
      : (asArray(list) ?? []).map((member, i) => ({
          value: member,
          ...(isInString ? { inner: [...inner, key!, i] } : { path: [...path, key!, i] }),
        }));
  return parts.map((part, item) => ({ ...whole, ...part, group: groupOfMessage(result), item, pastedIn: result }));
});

/** The sources that a message adds for marks to name. */
function sourcesFrom(chat: Chat, message: Message): Source[] {
  if (!message.answers) return pastedSources(message);
  const items = sourceGroups(chat)[groupOfCall(chat, message.answers)]!;
  const passages = items.length === 1 ? passagesOfResult(items[0]!) : [];
  return passages.length > 0 ? passages : items;
}

export function pastedSourceAt(chat: Chat, { group, item }: SourceRef): Source | undefined {
  const message = chat.messages.find((one) => groupOfMessage(one) === group);
  return message && sourcesFrom(chat, message).filter(isPasted)[item];
}

/** The passages of the system and user messages before a message. */
export function pastedBefore(chat: Chat, message: Message): Source[] {
  return chat.messages.filter(({ index }) => index < message.index).flatMap(pastedSources);
}

const ID_KEYS = ['id', 'label', 'ref', 'source_id', 'doc_id', 'document_id', 'source'];

/** A mark matches whatever its case, and whether it writes `doc-7`, `doc_7` or `Doc 7`. */
function folded(label: string): string {
  return label.toLowerCase().replace(/^\^|(?<=\p{L})[\s_#:-]+(?=\d)/gu, '');
}

/** `doc-7` and `doc-9` have one shape. */
function shapeOf(label: string): string {
  return label.replace(/\d+/g, '0');
}

function labelsOf(source: Source): string[] {
  const ids = ID_KEYS.map((key) => readId(valueAt(source.value, [key])));
  const { title, origin } =
    typeof source.value === 'string' ? { title: undefined, origin: undefined } : sourceText(source);
  const names = [source.id, ...ids, title, origin?.file.split('/').at(-1)].flatMap((name) =>
    name ? folded(name) : [],
  );
  // A passage that is labelled "Source 2" is cited as [2].
  return isPasted(source) ? [...names, ...names.flatMap((name) => NUMBERED.exec(name)?.[1] ?? [])] : names;
}

const NUMBERED = /^(?:source|src|document|doc|passage|chunk|context|result|ref|reference|文档|来源|资料)?(\d{1,3})$/;

/** A source, and the index of the message that brought it. The documents come before every message. */
interface Arrival {
  source: Source;
  index: number;
}

const catalogueOf = memoize((chat: Chat) => {
  const documents = chat.documents.length > 0 ? sourceGroups(chat)[0]! : [];
  const byLabel = new Map<string, Arrival[]>();
  const arrivals = documents.map((source) => ({ source, index: -1 }));
  /** Each list is what numbers count over, from its message on. */
  const lists = [{ index: -1, sources: documents }];
  let standing = documents;
  let isNewTurn = true;
  for (const message of chat.messages) {
    const { index, role } = message;
    if (role === 'user') isNewTurn = true;
    const sources = sourcesFrom(chat, message);
    if (sources.length === 0) continue;
    for (const source of sources) arrivals.push({ source, index });
    if (role === 'system' || role === 'developer') standing = [...standing, ...sources];
    const earlier = isNewTurn ? standing : lists.at(-1)!.sources;
    lists.push({ index, sources: role === 'user' || role === 'tool' ? [...earlier, ...sources] : standing });
    isNewTurn = false;
  }
  for (const arrival of arrivals) for (const label of labelsOf(arrival.source)) addToGroup(byLabel, label, arrival);
  const shapes = new Set([...byLabel.keys()].map(shapeOf));
  return { arrivals, byLabel, shapes, lists, listStarts: lists.map(({ index }) => index) };
});

/** What a number counts over: the documents and the system prompt's passages, then those of the latest turn that has any. */
export function countedSources(chat: Chat, message: Message): Source[] {
  const { lists, listStarts } = catalogueOf(chat);
  return lists[countAtOrBelow(listStarts, message.index - 1) - 1]!.sources;
}

/** The source that a label in an answer names, `missing` if it is meant to name one, or `text` if it is no mark. */
export function sourceLabelled(chat: Chat, message: Message, written: string): Source | 'missing' | 'text' {
  const { byLabel, shapes } = catalogueOf(chat);
  const label = folded(written);
  const labelled = (name: string): Source | undefined => {
    const earlier = byLabel.get(name)?.filter(({ index }) => index < message.index) ?? [];
    return earlier.at(-1)?.source;
  };
  const own = labelled(label);
  if (own) return own;
  const number = NUMBERED.exec(label)?.[1];
  // With a doc-7 in the chat, [doc-1] is a wrong id, and not the first source.
  if (number !== label && /\d/.test(label) && /\p{L}/u.test(label) && shapes.has(shapeOf(label))) return 'missing';
  if (number === undefined) return 'text';
  const counted = labelled(number) ?? countedSources(chat, message)[Number(number) - 1];
  // The model saw the number of a pasted passage, so no other number means it.
  const hasOtherNumber = counted && isPasted(counted) && /^\d+$/.test(counted.id ?? '') && counted.id !== number;
  return counted && !hasOtherNumber ? counted : 'missing';
}

/** Every source that a mark in this message could name. */
export function markableSources(chat: Chat, message: Message): Source[] {
  return catalogueOf(chat).arrivals.flatMap(({ source, index }) => (index < message.index ? source : []));
}

/** The label for a mark that names a pasted passage, if one still does. A later passage may have taken its label. */
export function labelFor(chat: Chat, message: Message, source: Source): string | undefined {
  const label = source.id ?? String(countedSources(chat, message).indexOf(source) + 1);
  return sourceLabelled(chat, message, label) === source ? label : undefined;
}
