import type { ChatUpdate, FromChat, ToChat, Wanted } from '../../view/protocol';
import type { ChatSummary, ListName, Place, Rows, RunView, StreamDelta, TargetView } from '../../view/types';
import type { AnswerActions } from '../answer/actions';
import { BlockCutter } from '../markdown/blocks';
import { Store } from '../store';
import { Viewport } from './viewport';

export const PAGE_ROWS = 16;
export const PROSE_KINDS = ['reasoning', 'plan', 'content'] as const;

/** What the reader last opened: a source, or a citation from its source's list. Each opening is a new object. */
export type Focus =
  | { kind: 'source'; key: string; place: Place; target: TargetView | undefined; citation: string | undefined }
  | { kind: 'citation'; id: string; row: number };

export interface Stream {
  prose: Partial<Record<(typeof PROSE_KINDS)[number], BlockCutter>>;
  calls: StreamDelta['calls'];
}

export interface ChatState {
  version: number;
  summary?: ChatSummary;
  problem?: ChatUpdate['problem'];
  run?: RunView | null;
  stream?: Stream | null;
  focus?: Focus;
}

/** One chat as a page knows it. */
export class ChatModel extends Store<ChatState> {
  readonly rows: { [List in ListName]: Map<number, Rows[List]> } = { documents: new Map(), turns: new Map() };
  readonly viewport = new Viewport((place, fraction) => this.post({ type: 'scrolled', place, fraction }));
  private readonly pages: Record<ListName, Set<number>> = { documents: new Set(), turns: new Set() };
  private isWantDue = false;

  constructor(readonly post: (message: FromChat) => void) {
    super({ version: 0 });
  }

  readonly actions: AnswerActions = {
    openSource: ({ key, place, pointer }, via) => {
      const citation = via?.citation.id;
      this.set({ focus: { kind: 'source', key, place, citation, target: via?.target } });
      this.viewport.open(place, `[data-source="${key}"]`);
      this.post({ type: 'open-source', pointer });
    },
    openOrigin: ({ key }) => {
      const { focus } = this.state;
      this.post({
        type: 'open-origin',
        key,
        citation: focus?.kind === 'source' && focus.key === key ? focus.citation : undefined,
      });
    },
    copy: (text) => this.post({ type: 'copy', text }),
  };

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
    this.set({ ...parts, ...(stream !== undefined && { stream: stream && grow(this.state.stream, stream) }) });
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

function grow(before: Stream | null | undefined, delta: StreamDelta): Stream {
  const { prose, calls }: Stream = before && !delta.restart ? before : { prose: {}, calls: [] };
  for (const kind of PROSE_KINDS) if (delta[kind]) (prose[kind] ??= new BlockCutter()).push(delta[kind]);
  return {
    prose,
    calls: delta.calls.map((call, i) => ({ name: call.name, arguments: (calls[i]?.arguments ?? '') + call.arguments })),
  };
}
