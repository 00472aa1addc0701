import { changedMessages, type ChatChange } from '../chat/change';
import { rawMessages, withMessages } from '../chat/read';
import type { Chat } from '../chat/types';
import type { Json, JsonObject } from '../json/value';
import type { RunEvent } from './types';

/**
 * The chat as a run has it, which changes only through events that listeners see too. A version of it is read only if
 * somebody asks for it: reading every message after each of a turn's results would take quadratic time.
 */
export class RunState {
  requests = 0;
  /** By a call's ordinal, its arguments as the model wrote them, where the chat has the endpoint's key masked in them. */
  readonly unmaskedArguments = new Map<number, JsonObject>();
  private messages: Json[];
  private current: () => Chat;

  constructor(private readonly first: Chat) {
    this.messages = rawMessages(first);
    this.current = () => first;
  }

  get chat(): Chat {
    return this.current();
  }

  change(change: ChatChange): RunEvent {
    const messages = changedMessages(this.messages, change);
    const before = this.current;
    const after = readOnDemand(this.first, messages);
    [this.messages, this.current] = [messages, after];
    return new ChangeEvent(change, before, after);
  }
}

/**
 * This is a class because an object literal with getters would keep both chats in memory until the next full garbage
 * collection.
 */
class ChangeEvent {
  readonly type = 'change';

  constructor(
    readonly change: ChatChange,
    private readonly before: () => Chat,
    private readonly after: () => Chat,
  ) {}

  get basis(): Chat {
    return this.before();
  }

  get chat(): Chat {
    return this.after();
  }
}

function readOnDemand(first: Chat, messages: Json[]): () => Chat {
  let chat: Chat | undefined;
  return () => (chat ??= withMessages(first, messages));
}
