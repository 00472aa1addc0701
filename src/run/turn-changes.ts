import type { ChatChange } from '../chat/change';
import { startedIds } from '../chat/progress';
import type { Chat, Message, ToolCall } from '../chat/types';
import { toJsonObject, type Json } from '../json/value';

/**
 * A real call waits for its mark to be on disk, and a write costs as much as the turn is long. So once this many have
 * started in one turn, each mark also covers some of the calls that come next, and the turn takes linear time.
 */
const MARKED_ONE_BY_ONE = 16;
const SHARE_MARKED_AHEAD = 1 / 2;

/** Works out the changes that answer the calls of one assistant message. They must be applied in the order given. */
export class TurnChanges {
  private readonly started: Set<string>;
  /** The calls that are marked as started, and have not started yet. */
  private readonly markedAhead = new Set<string>();
  /** For each message after the assistant's, the ordinal of the call of this turn that it answers, or Infinity. */
  private readonly answered: number[] = [];

  constructor(
    chat: Chat,
    private readonly message: Message,
  ) {
    this.started = new Set(startedIds(message));
    for (const { index, answers } of chat.messages.filter(({ index }) => index > message.index)) {
      this.answered[index - message.index - 1] = answers?.message === message ? answers.ordinal : Infinity;
    }
  }

  /** Gives nothing if an earlier mark has covered the call. */
  markStarted(call: ToolCall): ChatChange | undefined {
    if (this.markedAhead.delete(call.id!)) return undefined;
    this.started.add(call.id!);
    if (this.started.size > MARKED_ONE_BY_ONE) {
      const next = this.message.calls.filter(
        ({ ordinal, name, id, result }) =>
          ordinal > call.ordinal && name === call.name && !result && !this.started.has(id!),
      );
      for (const { id } of next.slice(0, this.started.size * SHARE_MARKED_AHEAD)) {
        this.started.add(id!);
        this.markedAhead.add(id!);
      }
    }
    return this.marks();
  }

  /** For a call that was marked but did nothing, so that the next run need not ask before it tries again. */
  takeMarkBack(call: ToolCall): ChatChange {
    this.started.delete(call.id!);
    return this.marks();
  }

  /** For the end of the turn: takes back the marks of calls that never came to start, if there are any. */
  takeUnusedMarksBack(): ChatChange | undefined {
    for (const id of this.markedAhead) this.started.delete(id);
    return this.markedAhead.size > 0 ? this.marks() : undefined;
  }

  /** Results stand in the order of their calls, whichever finishes first. */
  insertResult({ ordinal, id, name }: ToolCall, content: Json): ChatChange {
    const place = this.answered.findLastIndex((other) => other < ordinal) + 1;
    this.answered.splice(place, 0, ordinal);
    const message = toJsonObject({ role: 'tool', tool_call_id: id, name, content });
    return { type: 'insert', index: this.message.index + 1 + place, message };
  }

  private marks(): ChatChange {
    return { type: 'set', index: this.message.index, path: ['meta', 'started'], value: [...this.started] };
  }
}
