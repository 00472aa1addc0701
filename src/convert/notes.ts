import type { Chat } from '../chat/types';
import { noteOtherKeys, type Notes } from '../endpoints/importer';

export { isBlank, noteOtherKeys, quoted } from '../endpoints/importer';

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
