import { countInherited } from '../chat/change';
import { ownFileOf } from '../chat/joined';
import { editsToMock } from '../chat/mocks';
import { rawMessages, type ChatFile } from '../chat/read';
import type { Message, ToolCall } from '../chat/types';
import { withRenumbering } from '../citations/renumber';
import { insertItems, removeValue, type TextEdit } from '../json/edit';
import type { Path } from '../json/path';

// The edits behind the panel's buttons. Each may be given a joined file, whose messages start with the inherited ones.

export function appendUserMessage({ json, chat }: ChatFile, content: string): TextEdit[] {
  return insertItems(json, chat.messagesPath, [{ role: 'user', content }]);
}

/** Removes the message at `index` and all that follow. Nothing earlier can cite them, so no number changes. */
function cutFrom(file: ChatFile, index: number): TextEdit[] {
  const count = rawMessages(file.chat).length - index;
  return count > 0 ? removeMessages(file, index, count) : [];
}

function removeMessages(file: ChatFile, index: number, count: number): TextEdit[] {
  const { json, chat } = ownFileOf(file);
  return removeValue(json, [...chat.messagesPath, index - countInherited(file)], count);
}

/** A user's message goes with the replies to it, and an assistant's with the results of its calls. */
export function deleteTurn(file: ChatFile, message: Message): TextEdit[] {
  const { chat } = file;
  const later = chat.messages.slice(chat.messages.indexOf(message) + 1);
  const next = later.findIndex(({ role }) => role !== 'assistant' && role !== 'tool');
  const replies = message.role === 'user' ? later.slice(0, next < 0 ? undefined : next) : [];
  const doomed = new Set([message, ...replies].flatMap(indexesWithResults));
  const edits = [...doomed].flatMap((index) => {
    if (doomed.has(index - 1)) return [];
    let count = 1;
    while (doomed.has(index + count)) count++;
    return removeMessages(file, index, count);
  });
  return withRenumbering(file, edits);
}

/** Leaves the chat up to and including a turn. */
export function cutAfter(file: ChatFile, message: Message): TextEdit[] {
  return cutFrom(file, Math.max(...indexesWithResults(message)) + 1);
}

function indexesWithResults({ index, calls }: Message): number[] {
  return [index, ...calls.flatMap(({ result }) => result?.index ?? [])];
}

export function deleteDocument(file: ChatFile, path: Path): TextEdit[] {
  return withRenumbering(file, removeValue(file.json, path));
}

export function keepAsMock(file: ChatFile, { name, arguments: args, result }: ToolCall): TextEdit[] {
  return args && result ? editsToMock(file, name, args, result.content ?? null) : [];
}
