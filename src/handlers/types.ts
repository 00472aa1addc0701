import type { Chat, ToolCall } from '../chat/types';
import type { Json, JsonObject } from '../json/value';
import type { Permission } from '../trust/types';

/** Finds what runs a call. Finding runs nothing. */
export interface Handlers {
  /** Gives `undefined` if the file has no handler for the tool. */
  find(chat: Chat, call: ToolCall): Promise<Handler | undefined>;
}

export interface Handler {
  /** Whether it reaches outside Chatfile, so that running it twice may do harm and a replay must not run it. */
  hasEffects: boolean;
  /** What the user must approve first, if anything. */
  permission: Permission | undefined;
  /** A crash, a timeout or a bad definition gives `{"error": …}` for the model to read. Rejects only when stopped. */
  run(args: JsonObject, signal: AbortSignal): Promise<Json>;
}
