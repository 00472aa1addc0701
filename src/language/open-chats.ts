import { stat } from 'node:fs/promises';
import type { LoadedChat } from '../chat/loaded';
import { hasQuestion } from '../chat/progress';
import { readChatFile, type ChatFile } from '../chat/read';
import { shareDocuments } from '../citations/sources';
import type { KeptVerdicts } from '../citations/verdicts';
import type { Result } from '../common/result';
import { parseDocument } from '../json/parse';
import { valueAt } from '../json/path';
import type { SentQuestion, Verdict } from '../judge/judge';
import { readVerdictsOf } from '../lint/citations';
import { ChatLoader, readSharedFile, type LoadAccess } from '../load/loader';
import { namedPathsIn, withoutName } from '../load/rebase';
import type { Definitions } from '../profiles/types';
import { recordingPathOf } from '../recording/recording';
import { resolveNamedPath, resolvePath, type PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';

/** One version of an open document, with all that the editor knows about it and a thread cannot find out. */
export interface Snapshot {
  uri: string;
  /** Absolute. A document that is not on disk gets a path in the folder of its scope. */
  path: string;
  text: string;
  /** Grows when something other than the text changes what the chat means, such as a file that it names. */
  revision?: number;
  scope: PathScope;
  /** The text of other files that have unsaved changes, by real path. */
  unsaved?: Map<string, string>;
  definitions?: Definitions;
  defaultEndpoint?: string;
  /** What the editor has found out about its claims, and no file holds. */
  notes?: ClaimNotes;
}

/** What a click has found out about a chat's claims. Both are by `keyOfClaim`, so a note lapses when its claim changes. */
export interface ClaimNotes {
  verdicts: KeptVerdicts;
  retrievals: Map<string, RetrievalNote>;
}

/** What became of the passage that bears on a doubted claim. `where` names its file and line. */
export type RetrievalNote =
  { passage: 'nowhere' } | { passage: 'ignored' | 'missed'; where: string | undefined; text: string };

/** A chat file of the workspace, which need not be open. */
export type ClosedChat = Pick<Snapshot, 'path' | 'scope'>;

/** What a thread can ask of the editor. */
export interface Editor {
  /** Whether the user has allowed this already. It never opens a dialog. */
  mayRead: Approve;
  /** Asks to give the chat a new revision when one of these files changes. It replaces that reader's earlier list. */
  watch(uri: string, reader: 'loader' | 'prompt' | 'verdicts', files: string[]): void;
  /** Every chat file of the workspace. */
  listChats(): Promise<ClosedChat[]>;
  /** These two answer only for a job that the editor has started, after a click. */
  askJudge(job: number, question: SentQuestion): Promise<Result<Verdict>>;
  /** `unsaved` has the verdicts, if no recording could take them. */
  judgeProgressed(job: number, progress: { done: number; total: number }, unsaved: KeptVerdicts | undefined): unknown;
}

/** How the files that a chat names are read: unsaved changes count, and `approve` decides on the guarded ones. */
export type FileAccess = Required<LoadAccess> & Pick<Snapshot, 'unsaved'>;

export function fileAccess({ scope, unsaved }: Pick<Snapshot, 'scope' | 'unsaved'>, approve: Approve): FileAccess {
  return { scope, unsaved, approve, read: async (file) => unsaved?.get(file) ?? readSharedFile(file) };
}

interface Version {
  own: ChatFile;
  revision: number | undefined;
  loading: Promise<LoadedChat>;
}

/** The open documents as loaded chats. Each version is loaded once, however many features ask about it. */
export class OpenChats {
  private readonly loader = new ChatLoader();
  private bases: Promise<Set<string>> | undefined;
  private readonly latest = new Map<string, Version>();
  private readonly recorded = new Map<string, { version: string; verdicts: Promise<KeptVerdicts> }>();

  constructor(readonly editor: Editor) {}

  load(snapshot: Snapshot): Promise<LoadedChat> {
    const { uri, path, text, revision } = snapshot;
    const known = this.latest.get(uri);
    const hasSameText = known?.own.json.text === text;
    if (hasSameText && known.revision === revision) return known.loading;
    const own = hasSameText ? known.own : readChatFile(text);
    const loading = this.loader.load(path, own, this.accessOf(snapshot)).then(async (loaded) => {
      const earlier = await known?.loading.catch(() => undefined);
      if (earlier) shareDocuments(loaded.chat, earlier.chat);
      if (this.latest.get(uri)?.loading === loading)
        this.editor.watch(uri, 'loader', filesToWatch(loaded, snapshot.scope));
      return loaded;
    });
    this.latest.set(uri, { own, revision, loading });
    return loading;
  }

  /** The editor's notes, with the verdicts that are kept in the chat's recording. It never asks a judge. */
  async notesOn(snapshot: Snapshot): Promise<ClaimNotes> {
    const { uri, path, notes } = snapshot;
    const { chat } = await this.load(snapshot);
    // A test's recording may be large, and with no answer in the chat there is nothing in it to show.
    const mayHaveSome = uri.startsWith('file:') && chat.messages.some(({ role }) => role === 'assistant');
    const file = recordingPathOf(path);
    const stats = mayHaveSome ? await stat(file).catch(() => undefined) : undefined;
    if (mayHaveSome) this.editor.watch(uri, 'verdicts', [resolvePath(file, file)]);
    const version = stats && `${stats.mtimeMs} ${stats.size}`;
    if (!version) this.recorded.delete(uri);
    else if (this.recorded.get(uri)?.version !== version)
      this.recorded.set(uri, { version, verdicts: readVerdictsOf(path) });
    const verdicts = new Map([...((await this.recorded.get(uri)?.verdicts) ?? []), ...(notes?.verdicts ?? [])]);
    return { verdicts, retrievals: notes?.retrievals ?? new Map<string, RetrievalNote>() };
  }

  /** The workspace's chats beside the open one, as they are with all unsaved changes. Unreadable ones are left out. */
  async loadOthers(open: Snapshot): Promise<LoadedChat[]> {
    const openPath = resolvePath(open.path, open.path);
    const unsaved = new Map(open.unsaved).set(openPath, open.text);
    const others: LoadedChat[] = [];
    for (const { path, scope } of await this.editor.listChats()) {
      const [file, access] = [resolvePath(path, path), this.accessOf({ scope, unsaved })];
      const text = file === openPath ? undefined : await access.read(file).catch(() => undefined);
      if (text !== undefined) others.push(await this.loader.load(file, text, access));
    }
    return others;
  }

  /** Whether it asks no question, and is only there to be extended. The workspace is searched once, until `forgetBases`. */
  async isBase(snapshot: Snapshot): Promise<boolean> {
    const { chat, path } = await this.load(snapshot);
    if (hasQuestion(chat)) return false;
    return (await (this.bases ??= this.findBases())).has(resolvePath(path, path));
  }

  forgetBases(): void {
    this.bases = undefined;
  }

  /** It asks nothing of the user. */
  accessOf(snapshot: Pick<Snapshot, 'scope' | 'unsaved'>): FileAccess {
    return fileAccess(snapshot, (permission) => this.editor.mayRead(permission));
  }

  close(uri: string): void {
    this.latest.delete(uri);
    this.recorded.delete(uri);
  }

  private async findBases(): Promise<Set<string>> {
    const bases = new Set<string>();
    for (const { path, scope } of await this.editor.listChats()) {
      const text = await readSharedFile(path).catch(() => '');
      const written = text.includes('"extends"') ? valueAt(parseDocument(text).value, ['extends']) : undefined;
      if (typeof written === 'string') bases.add(resolvePath(written, scope.folder));
    }
    return bases;
  }
}

/** The chat's shared files, and those of its handlers, which are reported while they are missing. */
function filesToWatch({ chat, sources, dependencies }: LoadedChat, scope: PathScope): string[] {
  const ofHandlers = namedPathsIn(chat.root)
    .filter(({ kind }) => kind === 'table' || kind === 'function' || kind === 'search')
    .map(({ path }) => withoutName(valueAt(chat.root, path) as string));
  const read = sources.slice(1).map(({ path }) => path);
  // To watch a path is to look at it, so one that needs approval is watched only once it has been read.
  const others = [...new Set([...dependencies, ...ofHandlers])].map((file) => resolveNamedPath(file, scope));
  return [...new Set([...read, ...others.flatMap(({ path, permission }) => (permission ? [] : path))])];
}
