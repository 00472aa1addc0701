// Finds every file whose paths a move concerns: the workspace's chats, their bases, and the JSON files that they share.
import path from 'node:path';
import pLimit from 'p-limit';
import { readChatFile, type ChatFile } from '../chat/read';
import { FILE_KEY, referencesIn, splitPointer } from '../chat/references';
import { fromPointer, toPointer, valueAt } from '../json/path';
import { asString } from '../json/value';
import { readSharedFile } from '../load/loader';
import { resolveNamedPath, type PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';
import { rehashCitations } from './origins';
import { placeAfter, Relocation, type Move } from './relocation';
import {
  referencesInPart,
  rewritePathsOfChat,
  rewritePathsOfParts,
  type PathEdits,
  type Rewriting,
  type SharedPart,
} from './rewrite';

/** The edits are to `text`, and `path` is where the file is before the move. */
export type FileRewriting = Rewriting & { path: string; text: string };

export interface Workspace {
  chats: { path: string; scope: PathScope }[];
  /** The texts that count in place of those on disk, by path. */
  texts: ReadonlyMap<string, string>;
  /** Whether the user has allowed a guarded path. It asks nothing. */
  mayRead: Approve;
}

interface FoundFile {
  path: string;
  scope: PathScope;
  content: ChatFile;
  isChat: boolean;
  /** What `$file` brings in from it, by slot and pointer. */
  parts: Map<string, SharedPart>;
  /** The JSON files that it names. */
  named: Set<FoundFile>;
}

const FILES_AT_A_TIME = 16;

/** Call it before the files move. It changes nothing, and leaves out the files that it cannot read. */
export async function planMoves(moves: readonly Move[], workspace: Workspace): Promise<FileRewriting[]> {
  const search = new FileSearch(workspace);
  const names = moves.map(({ from }) => JSON.stringify(path.basename(from)).slice(1, -1));
  // A path from outside to what moves spells its name. That may be escaped, or be written in a file that this one names.
  const isConcerned = (file: string, text: string): boolean =>
    placeAfter(moves, file) !== file || [...names, '\\u', '"extends"', FILE_KEY].some((word) => text.includes(word));
  await pLimit(FILES_AT_A_TIME).map(workspace.chats, async ({ path: file, scope }) => {
    const text = await search.read(file);
    if (text !== undefined && isConcerned(file, text)) await search.addChat(search.fileOf(file, text, scope));
  });

  const rewritten = new Map<FoundFile, PathEdits & { relocation: Relocation }>();
  for (const file of search.files.values()) {
    const { scope, content, isChat, parts } = file;
    const after = { ...scope, folder: path.dirname(placeAfter(moves, file.path)) };
    const relocation = new Relocation({ before: scope, after, moves });
    const edits = isChat
      ? rewritePathsOfChat(content, relocation, workspace.mayRead)
      : rewritePathsOfParts(content.json, [...parts.values()], relocation, workspace.mayRead);
    rewritten.set(file, { ...(await edits), relocation });
  }
  return [...rewritten].flatMap(([file, { edits, withheld, relocation }]) => {
    const { content, isChat } = file;
    const mayCite = isChat && content.chat.messages.some(({ role }) => role === 'assistant');
    const rehashing = new Map(mayCite ? withAllNamed(file).flatMap((one) => [...rewritten.get(one)!.rehashing]) : []);
    const all = [...edits, ...rehashCitations(content, rehashing, relocation)];
    return all.length + withheld.length > 0 ? { path: file.path, text: content.json.text, edits: all, withheld } : [];
  });
}

function withAllNamed(file: FoundFile): FoundFile[] {
  const all = new Set([file]);
  for (const one of all) for (const named of one.named) all.add(named);
  return [...all];
}

/** Follows `extends` and `$file` by their paths as written. The loader resolves links, and the editor's moves do not. */
class FileSearch {
  readonly files = new Map<string, FoundFile>();

  constructor(private readonly workspace: Workspace) {}

  async read(file: string): Promise<string | undefined> {
    const known = this.files.get(file)?.content.json.text ?? this.workspace.texts.get(file);
    return known ?? readSharedFile(file).catch(() => undefined);
  }

  fileOf(file: string, text: string, scope: PathScope): FoundFile {
    if (!this.files.has(file)) {
      const content = readChatFile(text);
      this.files.set(file, { path: file, scope, content, isChat: false, parts: new Map(), named: new Set() });
    }
    return this.files.get(file)!;
  }

  async addChat(file: FoundFile): Promise<void> {
    if (file.isChat) return;
    file.isChat = true;
    const { value } = file.content.json;
    const base = await this.open(asString(valueAt(value, ['extends'])), file);
    if (base) await this.addChat(base);
    for (const reference of referencesIn(value)) await this.follow(reference, file);
  }

  private async follow({ slot, path: at }: SharedPart, from: FoundFile): Promise<void> {
    const { file: name, pointer } = splitPointer(asString(valueAt(from.content.json.value, [...at, FILE_KEY])) ?? '');
    const file = name === '' ? from : /\.json$/i.test(name) && (await this.open(name, from));
    const part = { slot, path: fromPointer(pointer) };
    const key = slot + toPointer(part.path);
    if (!file || file.parts.has(key)) return;
    file.parts.set(key, part);
    for (const reference of referencesInPart(file.content.json, part)) await this.follow(reference, file);
  }

  private async open(written: string | undefined, from: FoundFile): Promise<FoundFile | undefined> {
    if (!written) return undefined;
    const { permission } = resolveNamedPath(written, from.scope);
    if (permission && !(await this.workspace.mayRead(permission))) return undefined;
    const file = path.resolve(from.scope.folder, written);
    const text = await this.read(file);
    if (text === undefined) return undefined;
    const found = this.fileOf(file, text, { ...from.scope, folder: path.dirname(file) });
    from.named.add(found);
    return found;
  }
}
