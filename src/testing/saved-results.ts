import type { Chat, ToolCall } from '../chat/types';
import { ok } from '../common/result';
import type { Handlers } from '../handlers/types';
import { isEqual } from '../json/compare';
import type { ChatTest } from './cases';

/**
 * Lets a file that holds its calls' results, such as an imported log, be tested as it is. Where a tool has no handler,
 * a call gets the result that the file has for the same call. A call that the file does not have stays pending.
 */
export function withSavedResults(handlers: Handlers, { base }: ChatTest): Handlers {
  if (base.calls.length === 0) return handlers;
  return {
    ...handlers,
    async find(chat, call) {
      const handler = await handlers.find(chat, call);
      const saved = handler ? undefined : savedTwinOf(call, chat, base);
      if (!saved) return handler;
      const outcome = ok({ result: saved.result!.content ?? null, crashed: false });
      return { hasEffects: false, permission: undefined, run: () => Promise.resolve(outcome) };
    },
  };
}

/** A call that was made several times, as when polling, gets its results in their order, and then the last again. */
function savedTwinOf(call: ToolCall, now: Chat, saved: Chat): ToolCall | undefined {
  const isSame = (other: ToolCall): boolean => other.name === call.name && isEqual(other.arguments, call.arguments);
  const twins = saved.calls.filter((other) => other.result && isSame(other));
  const repeats = now.calls.slice(0, call.ordinal).filter(isSame).length;
  return twins[repeats] ?? twins.at(-1);
}
