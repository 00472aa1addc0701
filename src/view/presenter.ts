import { setImmediate as nextTurn } from 'node:timers/promises';
import { joinedFile } from '../chat/joined';
import type { LoadedChat } from '../chat/loaded';
import { readChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { whyUnusable } from '../chat/usable';
import type { Evidence } from '../citations/evidence';
import type { Origin } from '../citations/origin';
import { placeInChat } from '../citations/place';
import { quoteOf, type Quote } from '../citations/quote';
import { citedPassages } from '../citations/resolve';
import { sourceText } from '../citations/source-text';
import { sourceGroups, type Source } from '../citations/sources';
import { rangeInString } from '../json/locate';
import type { Range } from '../json/parse';
import { fromPointer } from '../json/path';
import type { ClaimNotes } from '../language/open-chats';
import { spanOfJoined, spanOfValue, type Span } from '../language/spans';
import { standalone } from '../load/loader';
import { passagesFor, stepsToExamine } from './claims';
import { followForm, openForm } from './form';
import { turnsOf } from './layout';
import type { EditForm, FileUpdate, Wanted } from './protocol';
import { placeAtOffset, rangeOfRow } from './scroll';
import { markDocument, markTurn } from './shared';
import { claimWithId, sourceView, sourceWithKey } from './source';
import { chatSummary } from './summary';
import { callViewsIn, turnView } from './turn';
import type { ListName, Place, Rows } from './types';

/** The longest that building views holds the thread before other work gets a turn. */
const SLICE_MS = 8;
const LISTS = ['documents', 'turns'] as const;

const ROW_VIEWS: {
  [List in ListName]: (loaded: LoadedChat, row: number, notes?: ClaimNotes) => Rows[List] | undefined;
} = {
  documents(loaded, row) {
    const { chat } = loaded;
    return chat.documents[row] && markDocument(loaded, sourceView(chat, sourceGroups(chat)[0]![row]!));
  },
  turns(loaded, row, notes) {
    const turn = turnsOf(loaded.chat)[row];
    return turn && markTurn(loaded, turnView(loaded.chat, turn, notes));
  },
};

/**
 * Knows what one page has been sent of a file, and answers for the version that the page shows: while the file is half
 * typed, its last readable one.
 */
export interface Presenter {
  want(wanted: Wanted): void;
  openForm(pointer: string): EditForm | undefined;
  /** From now on, each update says where these forms stand, so that they move along with their rows. */
  followForms(forms: EditForm[]): void;
  /** The least that brings the page up to date. `version` is left out if the file is unchanged. Calls must not overlap. */
  update(version?: LoadedChat, notes?: ClaimNotes): Promise<FileUpdate>;
  placeAt(offset: number): ReturnType<typeof placeAtOffset>;
  rangeOfRow(place: Place): Range | undefined;
  rangeAt(pointer: string): Span;
  /** Where a source is written, or the passage of it that the claim with that id leads to. */
  rangeOfSource(key: string, claim?: string): Span | undefined;
  /** `writtenIn` is the shared file that the origin's path starts from. */
  originOf(
    key: string,
    claim?: string,
  ): { origin: Origin; quote: Quote; writtenIn?: string } | { webPage: string } | undefined;
}

export function createPresenter(): Presenter {
  let shown = standalone(readChatFile(''));
  let shownNotes: ClaimNotes | undefined;
  const wanted: Record<ListName, Set<number>> = { documents: new Set(), turns: new Set() };
  const sentRows: Record<ListName, Map<number, { chat: Chat; notes: ClaimNotes | undefined; text: string }>> = {
    documents: new Map(),
    turns: new Map(),
  };
  const sentParts: { problem?: string; summary?: string; forms?: string } = { forms: '[]' };
  let forms: EditForm[] = [];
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
    const isStale = (row: number): boolean =>
      sent.get(row)?.chat !== chat || (list === 'turns' && sent.get(row)!.notes !== shownNotes);
    const turns = list === 'turns' ? [...wanted.turns].filter(isStale).flatMap((row) => turnsOf(chat)[row] ?? []) : [];
    for (const turn of turns) await inSlices(stepsToExamine(chat, turn), (step) => step());
    await inSlices(
      turns.flatMap(({ calls }) => calls),
      callViewsIn(chat),
    );
    const changed: [number, unknown][] = [];
    await inSlices(wanted[list], (row) => {
      // The page may have let the row go during a pause.
      if (!isStale(row) || !wanted[list].has(row)) return;
      const view = ROW_VIEWS[list](shown, row, shownNotes);
      const text = JSON.stringify(view);
      if (view && text !== sent.get(row)?.text) changed.push([row, view]);
      if (view) sent.set(row, { chat, notes: shownNotes, text });
      else sent.delete(row);
    });
    if (changed.length > 0) update.rows = { ...update.rows, [list]: changed };
  }

  function passageOf(source: Source, id: string | undefined): Evidence | undefined {
    const claim = id === undefined ? undefined : claimWithId(shown.chat, id);
    return claim && passagesFor(claim, source)[0];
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
    openForm: (pointer) => openForm(shown.chat, fromPointer(pointer)),
    followForms: (open) => void (forms = open),
    async update(version, notes = shownNotes) {
      shownNotes = notes;
      const update: FileUpdate = {};
      sliceEnd = performance.now() + SLICE_MS;
      if (version) await putFile(update, version);
      for (const list of LISTS) await putRows(update, list);
      forms = forms.map((form) => followForm(shown.chat, form));
      put(update, 'forms', forms);
      return update;
    },
    placeAt: (offset) => placeAtOffset(shown, offset),
    rangeOfRow: (place) => rangeOfRow(shown, place),
    rangeAt: (pointer) => spanOfValue(shown, fromPointer(pointer)),
    rangeOfSource(key, claim) {
      const source = sourceWithKey(shown.chat, key);
      if (!source) return undefined;
      const whole = source.offset === undefined ? undefined : { source, start: 0, end: sourceText(source).text.length };
      const passage = passageOf(source, claim) ?? whole;
      if (!passage) return spanOfValue(shown, source.path);
      const { path, ...within } = placeInChat(shown.chat, passage);
      return spanOfJoined(shown, rangeInString(joinedFile(shown).json, path, within));
    },
    originOf(key, claim) {
      const source = sourceWithKey(shown.chat, key);
      if (!source) return undefined;
      const { origin, webPage } = sourceText(source);
      if (!origin) return webPage && { webPage: webPage.href };
      const { path } = shown.placeOf(source.path).file;
      return {
        origin,
        quote: quoteOf(source, passageOf(source, claim)),
        writtenIn: path === shown.path ? undefined : path,
      };
    },
  };
}
