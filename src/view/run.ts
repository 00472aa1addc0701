import type { RunUpdate } from './protocol';
import { StreamCursor, type Fragment, type GrowingReply } from './stream';
import type { ChatSummary, RunView } from './types';

/** Knows what one page has been sent of a run. */
export class RunPresenter {
  private sentRun = 'null';
  private stream: { cursor: StreamCursor; messageCount: number } | undefined;

  /** `reply` holds the fragment already. */
  hear(reply: GrowingReply | undefined, fragment: Fragment): void {
    if (this.stream && this.stream.cursor.reply === reply) this.stream.cursor.hear(fragment);
  }

  update(run: RunView | undefined, reply: GrowingReply | undefined, { messageCount, next }: ChatSummary): RunUpdate {
    const update: RunUpdate = {};
    const text = JSON.stringify(run ?? null);
    if (text !== this.sentRun) update.run = run ?? null;
    this.sentRun = text;

    const isNew = reply !== this.stream?.cursor.reply;
    if (isNew) this.stream = reply && { cursor: new StreamCursor(reply), messageCount };
    // A reply reaches the file a moment before the run lets go of it, and must not show twice meanwhile.
    const hasLanded =
      run?.running &&
      this.stream &&
      messageCount > this.stream.messageCount &&
      (next === 'finished' || next === 'calls');
    const delta = hasLanded ? undefined : this.stream?.cursor.advance(!run?.running);
    if (delta) update.stream = delta;
    else if (isNew || hasLanded) update.stream = null;
    return update;
  }
}
