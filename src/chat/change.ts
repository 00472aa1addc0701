import { isEqual } from '../json/compare';
import { insertItems, setValue, type TextEdit } from '../json/edit';
import { toPointer, valueAt, withValueAt, type Path } from '../json/path';
import { isObject, type Json, type JsonObject } from '../json/value';
import type { EditStep } from './edit';
import { handlerFor, hasEffects } from './handler-kinds';
import { ownFileOf } from './joined';
import { openMessage, pendingCalls, wasInterrupted } from './progress';
import { rawMessages, withMessages, type ChatFile } from './read';
import type { Chat, Message } from './types';

/** What a run does to a chat. `index` is a place in the list of messages, and `path` leads on from that message. */
export type ChatChange = { type: 'insert'; index: number; message: JsonObject } | SetChange;

type SetChange = { type: 'set'; index: number; path: Path; value: Json };

export function applyChange(chat: Chat, change: ChatChange): Chat {
  return withMessages(chat, changedMessages(rawMessages(chat), change));
}

export function changedMessages(messages: Json[], change: ChatChange): Json[] {
  return change.type === 'insert'
    ? messages.toSpliced(change.index, 0, change.message)
    : messages.with(change.index, withValueAt(messages[change.index], change.path, change.value));
}

/** Whether this change marks a call with effects as started. The call waits until the mark is on disk. */
export function marksStart(change: ChatChange): boolean {
  return change.type === 'set' && toPointer(change.path) === '/meta/started';
}

/**
 * Finds where changes that a run worked out on `basis` belong in the chat as it is `now`, after the user may have edited
 * it. Gives how many places the run's messages have moved, or `undefined` if this is no longer their conversation.
 *
 * It is the same conversation if the questions, replies and results are the same, and no other reply or result follows
 * them. The rest is the user's to edit: the system prompt, tools, settings, comments, `meta`, and a next question.
 */
export function shiftOfConversation(now: Chat, basis: Chat, changes: readonly ChatChange[]): number | undefined {
  const [seen, messages] = [rawMessages(basis), rawMessages(now)];
  const start = startOfDialogue(basis);
  const shift = start < 0 ? 0 : startOfDialogue(now) - start;
  const following = valueAt(messages, [seen.length + shift, 'role']);
  const isSame =
    seen.every((message, i) => i < start || isEqual(withoutMeta(message), withoutMeta(messages[i + shift]))) &&
    following !== 'assistant' &&
    following !== 'tool' &&
    !citesChangedDocuments(now, basis, changes) &&
    !(changes.some(marksStart) && isStartedElsewhere(now, basis));
  return isSame ? shift : undefined;
}

export function shifted(changes: readonly ChatChange[], by: number): ChatChange[] {
  return changes.map((change) => ({ ...change, index: change.index + by }));
}

/** A citation names its source by position, so it would point at another text if the documents have changed. */
export function citesChangedDocuments(now: Chat, basis: Chat, changes: readonly ChatChange[]): boolean {
  const documentsOf = ({ documents }: Chat): Json => documents.map(({ value }) => value);
  return changes.some(mayCite) && !isEqual(documentsOf(now), documentsOf(basis));
}

/** A `<co>` tag, or a bracket that may open a mark such as `[1]`. */
const CITATION_SIGN = /<\/co|[[【]/;

function mayCite(change: ChatChange): boolean {
  if (change.type === 'insert' && change.message.get('role') === 'tool') return false;
  const values = change.type === 'insert' ? [...change.message.values()] : [change.value];
  return values.some((value) => typeof value === 'string' && CITATION_SIGN.test(value));
}

function startOfDialogue({ messages }: Chat): number {
  return messages.find(({ role }) => role !== 'system' && role !== 'developer')?.index ?? -1;
}

function withoutMeta(message: Json | undefined): Json | undefined {
  return isObject(message) ? new Map([...message].filter(([key]) => key !== 'meta')) : message;
}

function isStartedElsewhere(now: Chat, basis: Chat): boolean {
  return pendingCalls(basis).some((call) => !wasInterrupted(call) && wasInterrupted(now.calls[call.ordinal]!));
}

/**
 * The steps that make these changes in a file where they still apply. The file must be parsed again after each step, so
 * neighbouring changes share one: all the results of a turn, for example, are a single insertion.
 */
export function stepsForChanges(changes: readonly ChatChange[]): EditStep[] {
  const groups: ChangeGroup[] = [];
  for (const change of changes) {
    const last = groups.at(-1);
    if (last && join(last, change)) continue;
    groups.push(change.type === 'insert' ? { index: change.index, messages: [change.message] } : { sets: [change] });
  }
  return groups.map((group) => (file) => editsFor(file, group));
}

/** How many of the chat's messages come from its bases. They stand before its own. */
export function countInherited(file: ChatFile): number {
  return rawMessages(file.chat).length - rawMessages(ownFileOf(file).chat).length;
}

/**
 * A run writes only into the file that was run, so it cannot continue a base's message or start a call that is written
 * there.
 */
export function whyNotWritable(file: ChatFile): string | undefined {
  const { chat } = file;
  const isInherited = (message: Message | undefined): boolean => !!message && message.index < countInherited(file);
  const advice = 'a run writes only into the file that is run. Move that message into this file.';
  if (isInherited(openMessage(chat))) return `The message to continue is written in a base, and ${advice}`;
  const call = pendingCalls(chat).find(({ name }) => hasEffects(handlerFor(chat, name)?.spec));
  return isInherited(call?.message) ? `The call of "${call!.name}" is written in a base, and ${advice}` : undefined;
}

/** New messages that stand together, or values whose edits cannot overlap. */
type ChangeGroup = { index: number; messages: Json[] } | { sets: SetChange[] };

function join(group: ChangeGroup, change: ChatChange): boolean {
  if (!('sets' in group)) {
    const index = change.index - group.index;
    const isInside = index >= 0 && index < group.messages.length + Number(change.type === 'insert');
    if (isInside) group.messages = changedMessages(group.messages, { ...change, index });
    return isInside;
  }
  const last = group.sets.at(-1)!;
  const isOnLaterCall = change.type === 'set' && change.index === last.index && callOf(change) > callOf(last);
  if (isOnLaterCall) group.sets.push(change);
  return isOnLaterCall;
}

/** The place of the call that the change is made in, or NaN. */
function callOf({ path }: SetChange): number {
  return path[0] === 'tool_calls' ? Number(path[1]) : NaN;
}

function editsFor(file: ChatFile, group: ChangeGroup): TextEdit[] {
  const { json, chat } = ownFileOf(file);
  const inherited = countInherited(file);
  if (!('sets' in group))
    return insertItems(json, chat.messagesPath, group.messages, Math.max(0, group.index - inherited));
  return group.sets.flatMap(({ index, path, value }) =>
    index < inherited ? [] : setValue(json, [...chat.messagesPath, index - inherited, ...path], value),
  );
}
