import type { Chat } from '../chat/types';
import type { Json, JsonObject } from '../json/value';
import type { Notes } from './types';

export function quoted(words: Iterable<string>): string {
  return Array.from(words, (word) => JSON.stringify(word)).join(', ');
}

/** Names the keys that say something and are not among those that were read. */
export function noteOtherKeys(object: JsonObject, read: readonly string[], owner: string, notes: Notes): void {
  for (const [key, value] of object) {
    if (!read.includes(key) && !isBlank(value)) notes.add(`${owner} ${quoted([key])} was left out.`);
  }
}

/** The keys that every format carries, or accounts for in a note of its own. `meta` is about a past run. */
const MESSAGE_KEYS =
  `role content tool_calls tool_call_id tool_plan reasoning_content reasoning thinking citations prefix
  meta`.split(/\s+/);

/** Names the keys of messages that a format has no place for. A result's `name` only repeats its call's. */
export function noteOtherMessageKeys(chat: Chat, carried: readonly string[], notes: Notes): void {
  const read = [...MESSAGE_KEYS, ...carried];
  for (const { raw, role } of chat.messages)
    noteOtherKeys(raw, role === 'tool' ? [...read, 'name'] : read, "A message's", notes);
}

export function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}
