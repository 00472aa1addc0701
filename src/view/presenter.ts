import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { whyNotAChat } from '../chat/usable';
import { citedPassages } from '../citations/resolve';
import { sourceGroups } from '../citations/sources';
import { turnsOf } from './layout';
import type { ChatUpdate, Wanted } from './protocol';
import { sourceView } from './source';
import { StreamCursor, type GrowingReply } from './stream';
import { chatSummary } from './summary';
import { turnView } from './turn';
import type { ListName, Rows, RunView } from './types';

/** The longest that drawing holds the thread before other work gets a turn. */
const SLICE_MS = 8;
const LISTS = ['documents', 'turns'] as const;

const ROW_VIEWS: { [List in ListName]: (chat: Chat, row: number) => Rows[List] | undefined } = {
  documents: (chat, row) => chat.documents[row] && sourceView(chat, sourceGroups(chat)[0]![row]!),
  turns: (chat, row) => turnsOf(chat)[row] && turnView(chat, turnsOf(chat)[row]!),
};

export interface Snapshot {
  file: ChatFile;
  version: number;
  run: RunView | undefined;
  reply: GrowingReply | undefined;
}

/** Knows what one page has been sent, and works out the least that brings it up to date. */
export class Presenter {
  private file: ChatFile | undefined;
  /** What the rows show: while the file is half typed, its last readable version. */
  chat: Chat | undefined;
  private isChatWhole = false;
  private version = 0;
  private wanted: Record<ListName, Set<number>> = { documents: new Set(), turns: new Set() };
  private readonly sentRows: Record<ListName, Map<number, { chat: Chat; text: string }>> = {
    documents: new Map(),
    turns: new Map(),
  };
  private readonly sentParts = new Map<string, string>();
  private stream: { cursor: StreamCursor; messageCount: number } | undefined;
  private sliceEnd = 0;

  want(wanted: Wanted): void {
    for (const list of LISTS) {
      this.wanted[list] = new Set(
        wanted[list].flatMap(([from, to]) => Array.from({ length: to - from }, (_, i) => from + i)),
      );
      for (const row of this.sentRows[list].keys()) if (!this.wanted[list].has(row)) this.sentRows[list].delete(row);
    }
  }

  /** Gives `undefined` if the page is up to date. One call must end before the next begins. */
  async update({ file, version, run, reply }: Snapshot): Promise<ChatUpdate | undefined> {
    this.sliceEnd = performance.now() + SLICE_MS;
    const update: ChatUpdate = { type: 'update', version };
    this.putStream(update, file.chat, reply, !run?.running);
    this.put(update, 'run', run ?? null);
    if (file !== this.file) await this.putFile(update, file);
    await this.putRows(update, this.chat!);
    const isNews = version !== this.version || Object.keys(update).length > 2;
    this.version = version;
    return isNews ? update : undefined;
  }

  private put<Key extends 'run' | 'problem' | 'summary'>(update: ChatUpdate, key: Key, value: ChatUpdate[Key]): void {
    const text = JSON.stringify(value);
    if (text !== (this.sentParts.get(key) ?? 'null')) update[key] = value;
    this.sentParts.set(key, text);
  }

  private putStream(update: ChatUpdate, chat: Chat, reply: GrowingReply | undefined, isOver: boolean): void {
    const isNew = reply !== this.stream?.cursor.reply;
    if (isNew) this.stream = reply && { cursor: new StreamCursor(reply), messageCount: chat.messages.length };
    // A reply reaches the file a moment before the run lets go of it, and must not show twice meanwhile.
    const hasLanded =
      !isOver && chat.messages.length > (this.stream?.messageCount ?? 0) && chat.messages.at(-1)!.role === 'assistant';
    const delta = hasLanded ? undefined : this.stream?.cursor.advance(isOver);
    if (delta) update.stream = delta;
    else if (isNew || (hasLanded && this.stream)) update.stream = null;
  }

  private async putFile(update: ChatUpdate, file: ChatFile): Promise<void> {
    this.file = file;
    this.put(update, 'problem', whyNotAChat(file) ?? null);
    const isWhole = file.json.problems.length === 0;
    if (!isWhole && this.isChatWhole && file.json.value !== undefined) return;
    const { chat } = file;
    this.chat = chat;
    this.isChatWhole = isWhole;
    // A source lists what cites it, which takes every answer's tags. Read here, they are read in slices.
    for (const message of chat.messages) {
      citedPassages(chat, message);
      if (this.isSliceOver()) await this.pause();
    }
    this.put(update, 'summary', chatSummary(chat));
  }

  private async putRows(update: ChatUpdate, chat: Chat): Promise<void> {
    const changed: Record<ListName, [number, unknown][]> = { documents: [], turns: [] };
    for (const list of LISTS) {
      const sent = this.sentRows[list];
      for (const row of this.wanted[list]) {
        if (sent.get(row)?.chat === chat || !this.wanted[list].has(row)) continue;
        const view = ROW_VIEWS[list](chat, row);
        const text = JSON.stringify(view);
        if (view && text !== sent.get(row)?.text) changed[list].push([row, view]);
        if (view) sent.set(row, { chat, text });
        else sent.delete(row);
        if (this.isSliceOver()) await this.pause();
      }
    }
    if (LISTS.some((list) => changed[list].length > 0)) update.rows = changed as ChatUpdate['rows'];
  }

  private isSliceOver(): boolean {
    return performance.now() > this.sliceEnd;
  }

  private async pause(): Promise<void> {
    await nextTurn();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
