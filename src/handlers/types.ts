import type { Chat, ToolCall } from '../chat/types';
import type { Problem, Result } from '../common/result';
import type { Json, JsonObject } from '../json/value';
import type { Permission } from '../trust/types';

/** Finds what runs a call. Finding runs nothing. */
export interface Handlers {
  /** Gives `undefined` if the file has no handler for the tool. */
  find(chat: Chat, call: ToolCall): Promise<Handler | undefined>;
  /** A test's own function, such as `checks.py#polite`. Its `run` passes the object that it is given as one argument. */
  findCheck(reference: string): Promise<Handler>;
}

export interface Handler {
  /** Whether it reaches outside Chatfile, so that running it twice may do harm and a replay must not run it. */
  hasEffects: boolean;
  /** What the user must approve first, if anything. */
  permission: Permission | undefined;
  /** Rejects only when stopped. */
  run(args: JsonObject, signal: AbortSignal): Promise<HandlerOutcome>;
}

/**
 * After a crash or a timeout, `result` is `{"error": …}` for the model to read. A handler that cannot start, because its
 * definition is wrong or its file does not load, gives a problem instead: that is for the user to mend, not the model.
 */
export type HandlerOutcome = Result<HandlerResult, Problem<'cannot-start'>>;

interface HandlerResult {
  result: Json;
  crashed: boolean;
  /** Set if something was masked. It is only for matching a recording that holds those secrets, and is never stored. */
  unmasked?: { result: Json; secrets: string[] };
}
