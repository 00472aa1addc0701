import { rawMessages, withMessages, type ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { isEqual } from '../../json/compare';
import { removeValue, type TextEdit } from '../../json/edit';
import type { Json } from '../../json/value';

// A retry leaves the old messages in the file until it has a reply to put in their place.

/** The chat as the model is to see it. Gives `undefined` unless it ends on these messages. */
export function withoutEnding(chat: Chat, ending: Json[]): Chat | undefined {
  const messages = rawMessages(chat);
  const start = messages.length - ending.length;
  return standAt(messages, ending, start) ? withMessages(chat, messages.slice(0, start)) : undefined;
}

/** Messages that the user has changed meanwhile are theirs, and stay. */
export function editsToRemove({ json, chat }: ChatFile, old: Json[]): TextEdit[] {
  const messages = rawMessages(chat);
  const start = messages.findLastIndex((_, index) => standAt(messages, old, index));
  return start < 0 ? [] : removeValue(json, [...chat.messagesPath, start], old.length);
}

function standAt(messages: Json[], wanted: Json[], start: number): boolean {
  return wanted.length > 0 && wanted.every((message, offset) => isEqual(messages[start + offset], message));
}
