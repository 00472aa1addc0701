import type { Chat, Message } from '../chat/types';
import { memoize } from '../common/memo';
import { startsWith, type Path } from '../json/path';
import { countAtOrBelow } from '../common/sorted';
import type { Place } from './types';

/** The messages that have a row of their own. A result is drawn in the row of its call. */
export const turnsOf = memoize((chat: Chat): Message[] => chat.messages.filter((message) => !message.answers));

const turnIndexes = memoize((chat: Chat): number[] => turnsOf(chat).map(({ index }) => index));

export function rowOf(chat: Chat, message: Message): number {
  return countAtOrBelow(turnIndexes(chat), (message.answers?.message ?? message).index) - 1;
}

/** The message that a path leads into. */
export function messageAt(chat: Chat, path: Path): Message | undefined {
  if (!startsWith(path, chat.messagesPath)) return undefined;
  const index = Number(path[chat.messagesPath.length]);
  return chat.messages.find((message) => message.index === index);
}

/** The row that shows a part of the file. */
export function placeOf(chat: Chat, path: Path): Place | undefined {
  if (path[0] === 'documents' && path.length > 1) return { list: 'documents', row: Number(path[1]) };
  const message = messageAt(chat, path);
  return message && { list: 'turns', row: rowOf(chat, message) };
}
