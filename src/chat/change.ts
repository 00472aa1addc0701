import { isEqual } from '../json/compare';
import { insertItems, setValue, type TextEdit } from '../json/edit';
import { toPointer, valueAt, withValueAt, type Path } from '../json/path';
import type { Json, JsonObject } from '../json/value';
import { wasInterrupted } from './progress';
import { rawMessages, withMessages, type ChatFile } from './read';
import type { Chat, Message } from './types';

/** What a run does to a chat. `index` is a place in the list of messages, and `path` leads on from that message. */
export type ChatChange =
  { type: 'insert'; index: number; message: JsonObject } | { type: 'set'; index: number; path: Path; value: Json };

export function applyChange(chat: Chat, change: ChatChange): Chat {
  const messages = rawMessages(chat);
  const changed =
    change.type === 'insert'
      ? messages.toSpliced(change.index, 0, change.message)
      : messages.with(change.index, withValueAt(messages[change.index], change.path, change.value));
  return withMessages(chat, changed);
}

/**
 * Makes a change that was worked out on `basis` in a file that the user may have edited since. A new message follows
 * the one it answers, wherever that is now. The file must have no syntax problems.
 */
export function editsForChange({ json, chat }: ChatFile, basis: Chat, change: ChatChange): TextEdit[] {
  const find = (index: number): number | undefined => findMessage(rawMessages(chat), rawMessages(basis), index);
  if (change.type === 'insert') {
    const previous = find(change.index - 1);
    return insertItems(json, chat.messagesPath, [change.message], previous === undefined ? Infinity : previous + 1);
  }
  const index = find(change.index);
  if (index === undefined) return [];
  if (marksStart(change) && !awaitsTheSame(messageAt(chat, index), messageAt(basis, change.index))) return [];
  return setValue(json, [...chat.messagesPath, index, ...change.path], change.value);
}

/** Whether a real call waits for this change. If it gives no edits, the call must not start. */
export function marksStart(change: ChatChange): boolean {
  return change.type === 'set' && toPointer(change.path) === '/meta/started';
}

function messageAt(chat: Chat, index: number): Message | undefined {
  return chat.messages.find((message) => message.index === index);
}

/** Not if a call has been taken out, or another run has started or answered one. */
function awaitsTheSame(now: Message | undefined, before: Message | undefined): boolean {
  const stateOf = (message: Message | undefined): Json =>
    message?.calls.flatMap((call) => (call.result ? [] : [call.id ?? null, wasInterrupted(call)])) ?? null;
  return isEqual(stateOf(now), stateOf(before));
}

function findMessage(now: Json[], before: Json[], index: number): number | undefined {
  const wanted = before[index];
  if (wanted === undefined) return undefined;
  // The user most often edits above the run, which moves the message by as much as the list grew.
  const shifted = index + now.length - before.length;
  const likely = [index, shifted].find((i) => isEqual(now[i], wanted) && isEqual(now[i - 1], before[index - 1]));
  if (likely !== undefined) return likely;
  const hasSameRole = (i: number): boolean => valueAt(now, [i, 'role']) === valueAt(wanted, ['role']);
  const moved = now.findLastIndex((message, i) => i >= Math.min(index, shifted) && isEqual(message, wanted));
  return moved >= 0 ? moved : [shifted, index].find(hasSameRole);
}
