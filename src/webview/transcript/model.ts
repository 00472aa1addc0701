import type { ChatUpdate, FromChat, ToChat, Wanted } from '../../view/protocol';
import type { ChatSummary, CheckView, ListName, Place, Rows, RunView, TargetView, TurnView } from '../../view/types';
import type { AnswerActions } from '../answer/actions';
import { Store } from '../store';
import { grow, type PartialTurn } from './partial-turn';
import { Viewport } from './viewport';

export const PAGE_ROWS = 16;

/** What the reader last opened: a source, or a citation from its source's list. Each opening is a new object. */
export type Focus =
  | {
      kind: 'source';
      key: string;
      hash: string;
      place: Place;
      target: TargetView | undefined;
      claim: string | undefined;
    }
  | { kind: 'citation'; id: string; row: number };

export interface ChatState {
  version: number;
  summary?: ChatSummary;
  problem?: ChatUpdate['problem'];
  forms?: ChatUpdate['forms'];
  run?: RunView | null;
  /** The run's calls by ordinal, with the time of each that has ended. */
  callTimes?: Map<number, number | undefined>;
  check?: CheckView | null;
  stream?: PartialTurn | null;
  focus?: Focus;
}

/** One chat as a page knows it. */
export class ChatModel extends Store<ChatState> {
  private readonly rows: { [List in ListName]: Map<number, Rows[List]> } = { documents: new Map(), turns: new Map() };
  readonly viewport = new Viewport((place, fraction) => this.post({ type: 'scrolled', place, fraction }));
  private readonly pages: Record<ListName, Set<number>> = { documents: new Set(), turns: new Set() };
  private isWantDue = false;

  constructor(readonly post: (message: FromChat) => void) {
    super({ version: 0 });
  }

  readonly actions: AnswerActions = {
    openSource: ({ key, hash, place }, via) => {
      const claim = via?.claim.id;
      this.set({ focus: { kind: 'source', key, hash, place, claim, target: via?.target } });
      this.viewport.open(place, `[data-source="${key}"]`);
      this.post({ type: 'open-source', key, claim });
    },
    openOrigin: ({ key }, claim) => this.post({ type: 'open-origin', key, claim }),
    copy: (text) => this.post({ type: 'copy', text }),
  };

  /** A partial turn counts, and the turns that a retry is about to replace do not. */
  countOf(list: ListName): number {
    const { summary, run, stream } = this.state;
    const count = summary?.counts[list] ?? 0;
    return list === 'turns' ? Math.min(count, run?.turnsKept ?? count) + (stream ? 1 : 0) : count;
  }

  rowAt<List extends ListName>(list: List, row: number): Rows[List] | undefined {
    const { stream } = this.state;
    const isPartial = stream && list === 'turns' && row === this.countOf(list) - 1;
    return isPartial ? (stream as TurnView as Rows[List]) : this.rows[list].get(row);
  }

  openCitation(id: string, row: number): void {
    this.set({ focus: { kind: 'citation', id, row } });
    this.viewport.open({ list: 'turns', row }, `[data-citation="${id}"] button`);
  }

  receive(message: ToChat): void {
    if (message.type === 'scroll') return this.viewport.follow(message.place, message.fraction);
    const { rows, stream, ...parts } = message;
    for (const list of ['documents', 'turns'] as const) {
      const held = this.rows[list] as Map<number, unknown>;
      for (const [row, view] of rows?.[list] ?? []) if (this.isWanted(list, row)) held.set(row, view);
      for (const row of held.keys()) if (row >= (parts.summary?.counts[list] ?? Infinity)) held.delete(row);
    }
    if (parts.run?.running && !this.state.run?.running) this.viewport.stayAtEnd();
    this.set({
      ...parts,
      ...(parts.run !== undefined && { callTimes: new Map(parts.run?.calls.map(({ ordinal, ms }) => [ordinal, ms])) }),
      ...(stream !== undefined && { stream: stream && grow(this.state.stream, stream) }),
    });
  }

  /** Asks the host for a page of rows and for their changes, or lets them go. */
  want(list: ListName, page: number, isWanted: boolean): void {
    if (this.pages[list].has(page) === isWanted) return;
    if (isWanted) this.pages[list].add(page);
    else this.pages[list].delete(page);
    if (this.isWantDue) return;
    this.isWantDue = true;
    queueMicrotask(() => this.sendWanted());
  }

  private sendWanted(): void {
    this.isWantDue = false;
    const wanted: Wanted = { documents: [], turns: [] };
    for (const list of ['documents', 'turns'] as const) {
      wanted[list] = [...this.pages[list]].map((page) => [page * PAGE_ROWS, (page + 1) * PAGE_ROWS]);
      for (const row of this.rows[list].keys()) if (!this.isWanted(list, row)) this.rows[list].delete(row);
    }
    this.post({ type: 'want', wanted });
    this.set({});
  }

  private isWanted(list: ListName, row: number): boolean {
    return this.pages[list].has(Math.floor(row / PAGE_ROWS));
  }
}
