import type { RunUpdate } from './protocol';
import { StreamCursor, type Fragment, type GrowingReply } from './stream';
import type { ChatSummary, RunView } from './types';

/** Knows what one page has been sent of a run. */
export class RunPresenter {
  private sentRun = 'null';
  private cursor: StreamCursor | undefined;

  /** `reply` holds the fragment already. */
  hear(reply: GrowingReply | undefined, fragment: Fragment): void {
    if (this.cursor && this.cursor.reply === reply) this.cursor.hear(fragment);
  }

  update(run: RunView | undefined, reply: GrowingReply | undefined, { next }: ChatSummary): RunUpdate {
    const update: RunUpdate = {};
    const text = JSON.stringify(run ?? null);
    if (text !== this.sentRun) update.run = run ?? null;
    this.sentRun = text;

    // A finished reply is in the file a moment before the run's state drops it, and must not show twice meanwhile.
    // During a retry the file's last turns are hidden, so there the streamed copy stays.
    const hasLanded = run?.running && run.turnsKept === undefined && (next === 'finished' || next === 'calls');
    const streamed = hasLanded ? undefined : reply;
    const isNew = streamed !== this.cursor?.reply;
    if (isNew) this.cursor = streamed && new StreamCursor(streamed);
    const delta = this.cursor?.advance(!run?.running);
    if (delta || isNew) update.stream = delta ?? null;
    return update;
  }
}
