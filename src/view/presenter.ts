import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LoadedChat } from '../chat/loaded';
import { readChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { whyUnusable } from '../chat/usable';
import type { Origin } from '../citations/origin';
import { citationsOf, citedPassages } from '../citations/resolve';
import { sourceText } from '../citations/source-text';
import { sourceGroups } from '../citations/sources';
import type { Range } from '../json/parse';
import { fromPointer } from '../json/path';
import { spanOfValue, type Span } from '../language/spans';
import { standalone } from '../load/loader';
import { examine } from './answer';
import { turnsOf } from './layout';
import type { FileUpdate, Wanted } from './protocol';
import { placeAtOffset, rangeOfRow } from './scroll';
import { markDocument, markTurn } from './shared';
import { citationWithId, sourceView, sourceWithKey } from './source';
import { chatSummary } from './summary';
import { callViewsIn, turnView } from './turn';
import type { ListName, Place, Rows } from './types';

/** The longest that building views holds the thread before other work gets a turn. */
const SLICE_MS = 8;
const LISTS = ['documents', 'turns'] as const;

const ROW_VIEWS: { [List in ListName]: (loaded: LoadedChat, row: number) => Rows[List] | undefined } = {
  documents(loaded, row) {
    const { chat } = loaded;
    return chat.documents[row] && markDocument(loaded, sourceView(chat, sourceGroups(chat)[0]![row]!));
  },
  turns(loaded, row) {
    const turn = turnsOf(loaded.chat)[row];
    return turn && markTurn(loaded, turnView(loaded.chat, turn));
  },
};

/**
 * Knows what one page has been sent of a file, and answers for the version that the page shows: while the file is half
 * typed, its last readable one.
 */
export interface Presenter {
  want(wanted: Wanted): void;
  /** The least that brings the page up to date. `version` is left out if the file is unchanged. Calls must not overlap. */
  update(version?: LoadedChat): Promise<FileUpdate>;
  placeAt(offset: number): ReturnType<typeof placeAtOffset>;
  rangeOfRow(place: Place): Range | undefined;
  rangeAt(pointer: string): Span;
  /** `span` is the text of the citation with that id. `writtenIn` is the shared file that the origin's path starts from. */
  originOf(
    key: string,
    citation?: string,
  ): { origin: Origin; span: string | undefined; writtenIn?: string } | undefined;
}

export function createPresenter(): Presenter {
  let shown = standalone(readChatFile(''));
  const wanted: Record<ListName, Set<number>> = { documents: new Set(), turns: new Set() };
  const sentRows: Record<ListName, Map<number, { chat: Chat; text: string }>> = {
    documents: new Map(),
    turns: new Map(),
  };
  const sentParts: { problem?: string; summary?: string } = {};
  let sliceEnd = 0;

  async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
    for (const item of items) {
      work(item);
      if (performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }

  function put<Key extends keyof typeof sentParts>(update: FileUpdate, key: Key, value: FileUpdate[Key]): void {
    const text = JSON.stringify(value);
    if (text !== sentParts[key]) update[key] = value;
    sentParts[key] = text;
  }

  async function putFile(update: FileUpdate, file: LoadedChat): Promise<void> {
    const problem = whyUnusable(file);
    put(
      update,
      'problem',
      problem ? { ...problem, file: problem.file === file.path ? undefined : problem.file } : null,
    );
    const isWhole = ({ own: { json }, problems }: LoadedChat): boolean =>
      json.value !== undefined && json.problems.length + problems.length === 0;
    if (!isWhole(file) && isWhole(shown) && file.own.json.value !== undefined) return;
    // A source lists what cites it, which takes every answer's tags. Read here, they are read in slices.
    await inSlices(file.chat.messages, (message) => citedPassages(file.chat, message));
    shown = file;
    put(update, 'summary', chatSummary(file));
  }

  async function putRows(update: FileUpdate, list: ListName): Promise<void> {
    const { chat } = shown;
    const sent = sentRows[list];
    const isStale = (row: number): boolean => sent.get(row)?.chat !== chat;
    const turns = list === 'turns' ? [...wanted.turns].filter(isStale).flatMap((row) => turnsOf(chat)[row] ?? []) : [];
    await inSlices(citationsOf(chat, turns), examine);
    await inSlices(
      turns.flatMap(({ calls }) => calls),
      callViewsIn(chat),
    );
    const changed: [number, unknown][] = [];
    await inSlices(wanted[list], (row) => {
      // The page may have let the row go during a pause.
      if (!isStale(row) || !wanted[list].has(row)) return;
      const view = ROW_VIEWS[list](shown, row);
      const text = JSON.stringify(view);
      if (view && text !== sent.get(row)?.text) changed.push([row, view]);
      if (view) sent.set(row, { chat, text });
      else sent.delete(row);
    });
    if (changed.length > 0) update.rows = { ...update.rows, [list]: changed };
  }

  return {
    want(ranges) {
      for (const list of LISTS) {
        wanted[list] = new Set(
          ranges[list].flatMap(([from, to]) => Array.from({ length: to - from }, (_, i) => from + i)),
        );
        for (const row of sentRows[list].keys()) if (!wanted[list].has(row)) sentRows[list].delete(row);
      }
    },
    async update(version) {
      const update: FileUpdate = {};
      sliceEnd = performance.now() + SLICE_MS;
      if (version) await putFile(update, version);
      for (const list of LISTS) await putRows(update, list);
      return update;
    },
    placeAt: (offset) => placeAtOffset(shown, offset),
    rangeOfRow: (place) => rangeOfRow(shown, place),
    rangeAt: (pointer) => spanOfValue(shown, fromPointer(pointer)),
    originOf(key, citation) {
      const source = sourceWithKey(shown.chat, key);
      const origin = source && sourceText(source).origin;
      if (!origin) return undefined;
      const { path } = shown.placeOf(source.path).file;
      const span = citation && citationWithId(shown.chat, citation)?.text;
      return { origin, span, writtenIn: path === shown.path ? undefined : path };
    },
  };
}
