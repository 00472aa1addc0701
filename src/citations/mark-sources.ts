// What an answer's own marks can name: documents, results, and the passages that an app wrote into a message.
import { readId } from '../chat/messages';
import type { Chat, Message } from '../chat/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { valueAt } from '../json/path';
import { asArray, asObject, asString } from '../json/value';
import { parseOrigin } from './origin';
import { passagesIn } from './pasted';
import type { SourceRef } from './refs';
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
      ? passagesIn(value, 'result').map(({ start, end, label }) => ({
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

const pastedInPrompts = memoize((chat: Chat) => {
  const sources = chat.messages.flatMap(pastedSources);
  return { sources, indexes: sources.map(({ pastedIn }) => pastedIn.index) };
});

/** The passages of the system and user messages before a message. */
export function pastedBefore(chat: Chat, message: Message): Source[] {
  const { sources, indexes } = pastedInPrompts(chat);
  return sources.slice(0, countAtOrBelow(indexes, message.index - 1));
}

const ID_KEYS = ['id', 'label', 'ref', 'source_id', 'doc_id', 'document_id', 'source', 'title'];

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
  const file = parseOrigin(asString(valueAt(source.value, ['origin'])))?.file;
  const names = [source.id, ...ids, file?.split('/').at(-1)].flatMap((name) => (name ? folded(name) : []));
  // A passage that is labelled "Source 2" is cited as [2].
  return isPasted(source) ? [...names, ...names.flatMap((name) => NUMBERED.exec(name)?.[1] ?? [])] : names;
}

const NUMBERED = /^(?:source|src|document|doc|passage|chunk|context|result|ref|reference|文档|来源|资料)?(\d{1,3})$/;

/** A source, and the index of the message that brought it. The documents come before every message. */
interface Arrival {
  source: Source;
  index: number;
}

/** Every source that marks can name, in the order in which the model met them. */
const arrivalsIn = memoize((chat: Chat): Arrival[] => [
  ...(chat.documents.length > 0 ? sourceGroups(chat)[0]! : []).map((source) => ({ source, index: -1 })),
  ...chat.messages.flatMap((message) => sourcesFrom(chat, message).map((source) => ({ source, index: message.index }))),
]);

const labelsIn = memoize((chat: Chat) => {
  const byLabel = new Map<string, Arrival[]>();
  for (const arrival of arrivalsIn(chat)) {
    for (const label of labelsOf(arrival.source)) addToGroup(byLabel, label, arrival);
  }
  return { byLabel, shapes: new Set([...byLabel.keys()].map(shapeOf)) };
});

/** The documents and the system prompt's passages, which hold for every turn, and what each turn adds to them. */
const turnsIn = memoize((chat: Chat) => {
  const roles = new Map(chat.messages.map(({ index, role }) => [index, role]));
  const questions = chat.messages.filter(({ role }) => role === 'user').map(({ index }) => index);
  const standing: Arrival[] = [];
  const byTurn = new Map<number, Arrival[]>();
  for (const arrival of arrivalsIn(chat)) {
    const role = roles.get(arrival.index);
    if (role === 'user' || role === 'tool') addToGroup(byTurn, countAtOrBelow(questions, arrival.index), arrival);
    else standing.push(arrival);
  }
  return { standing, turns: [...byTurn.values()] };
});

const countedFor = memoize((chat: Chat) =>
  memoize((message: Message): Source[] => {
    const { standing, turns } = turnsIn(chat);
    const latest = turns.findLast(([first]) => first!.index < message.index) ?? [];
    return sourcesBefore(message, [...standing, ...latest]);
  }),
);

function sourcesBefore(message: Message, arrivals: Arrival[]): Source[] {
  return arrivals.filter(({ index }) => index < message.index).map(({ source }) => source);
}

/** What a number counts over: the documents and the system prompt's passages, then those of the latest turn that has any. */
export function countedSources(chat: Chat, message: Message): Source[] {
  return countedFor(chat)(message);
}

/** The source that a label in an answer names, `missing` if it is meant to name one, or `text` if it is no mark. */
export function sourceLabelled(chat: Chat, message: Message, written: string): Source | 'missing' | 'text' {
  const { byLabel, shapes } = labelsIn(chat);
  const label = folded(written);
  const labelled = (name: string): Source | undefined =>
    byLabel.get(name)?.findLast(({ index }) => index < message.index)?.source;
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
  return sourcesBefore(message, arrivalsIn(chat));
}

/** The label for a mark that names a pasted passage, if one still does. A later passage may have taken its label. */
export function labelFor(chat: Chat, message: Message, source: Source): string | undefined {
  const label = source.id ?? String(countedSources(chat, message).indexOf(source) + 1);
  return sourceLabelled(chat, message, label) === source ? label : undefined;
}
