import { countInherited } from '../../chat/change';
import { ownFileOf } from '../../chat/joined';
import { finalAnswer } from '../../chat/progress';
import { rawMessages, withMessages, type ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { isEqual } from '../../json/compare';
import { removeValue, type TextEdit } from '../../json/edit';
import type { Json } from '../../json/value';
import { turnsOf } from '../../view/layout';
import type { RunState, StartOptions } from './types';

// A retry leaves the old messages in the file until it has a reply to put in their place.

/** Notes in `state` which messages this run is to replace, and gives the chat without them, as the model is to see it. */
export function startReplacing(file: ChatFile, { replacing, retry }: StartOptions, state: RunState): Chat {
  const { chat } = file;
  const messages = rawMessages(chat);
  const answer = retry ? finalAnswer(chat) : undefined;
  const ending = replacing ?? (answer ? messages.slice(answer.index) : state.replacing?.messages) ?? [];
  const shortened = chatWithout(file, ending);
  state.replacing = shortened && { messages: ending, turnsKept: turnsOf(shortened).length };
  return shortened ?? chat;
}

/** There is none if the chat no longer ends on these messages, or if they are a base's, which are never replaced. */
export function chatWithout(file: ChatFile, ending: Json[]): Chat | undefined {
  const messages = rawMessages(file.chat);
  const start = messages.length - ending.length;
  if (start < countInherited(file) || !standAt(messages, ending, start)) return undefined;
  return withMessages(file.chat, messages.slice(0, start));
}

/** Messages that the user has changed meanwhile are theirs, and stay. */
export function editsToRemove(file: ChatFile, old: Json[]): TextEdit[] {
  const { json, chat } = ownFileOf(file);
  const messages = rawMessages(file.chat).slice(countInherited(file));
  const start = messages.findLastIndex((_, index) => standAt(messages, old, index));
  return start < 0 ? [] : removeValue(json, [...chat.messagesPath, start], old.length);
}

function standAt(messages: Json[], wanted: Json[], start: number): boolean {
  return wanted.length > 0 && wanted.every((message, offset) => isEqual(messages[start + offset], message));
}
