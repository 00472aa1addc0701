import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { LoadedChat, SourceFile } from '../chat/loaded';
import { readChat, type ChatFile } from '../chat/read';
import { memoize } from '../common/memo';
import { ok, problem, type Result } from '../common/result';
import { readTextFile, whyUnreadable } from '../files/text-file';
import { parseDocument } from '../json/parse';
import { pathFrom, resolveNamedPath, resolvePath, type PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';
import { rebasePaths } from './rebase';
import { resolve, type OpenProblem } from './resolve';
import { pathIn, placeIn } from './traced';

/** Gives a file's text, or throws as `readTextFile` does. The path is absolute, with links resolved. */
export type ReadFile = (path: string) => Promise<string>;

export interface LoadAccess {
  scope: PathScope;
  /** Asked before a hidden file, or one outside the scope's roots, is read. */
  approve: Approve;
  /** By default `readSharedFile`. An editor looks among its unsaved buffers first. */
  read?: ReadFile;
}

/** What each path has led to. Loads that share one read each file once, and do not see it change. They must approve alike. */
export type OpenedFiles = Map<string, Opened>;

/** A path as one file writes it. */
interface Request {
  written: string;
  folder: string;
  isText: boolean;
}

/** What a request led to. */
interface Opened {
  path: string;
  result: Result<SourceFile, OpenProblem>;
}

const MAX_CACHED_FILES = 256;

/**
 * Loads chats with the files that they name. Keep one for many loads: a file whose text has not changed is not parsed
 * again, and its values keep their identity, so whatever was derived from them is reused too.
 */
export class ChatLoader {
  /** The latest version of each shared file, least recently used first. */
  private readonly versions = new Map<string, SourceFile>();

  /** `own` is the chat's text, or that text already read. Never fails: what cannot be followed is among the `problems`. */
  async load(
    file: string,
    own: string | ChatFile,
    access: LoadAccess,
    opened: OpenedFiles = new Map(),
  ): Promise<LoadedChat> {
    const source = ownSource(path.resolve(file), own);
    const { scope } = access;
    const roots = scope.roots.join('\0');
    const keyOf = ({ written, folder, isText }: Request): string => `${isText}\0${roots}\0${folder}\0${written}`;
    // `resolve` reads no file, but lists those that it needs. Each round opens them, and so goes one level deeper.
    for (;;) {
      const { loaded, lacking } = assemble(source, scope.folder, (request) => opened.get(keyOf(request)));
      if (lacking.length === 0) return loaded;
      for (const request of lacking) {
        if (!opened.has(keyOf(request))) opened.set(keyOf(request), await this.open(request, access));
      }
    }
  }

  private async open({ written, folder, isText }: Request, access: LoadAccess): Promise<Opened> {
    const { path: file, permission } = resolveNamedPath(written, { ...access.scope, folder });
    if (permission && !(await access.approve(permission))) {
      const message = `${permission.summary} Reading ${written} needs your approval.`;
      return { path: file, result: problem('forbidden', message) };
    }
    try {
      return { path: file, result: ok(this.versionOf(file, await (access.read ?? readSharedFile)(file), isText)) };
    } catch (error) {
      const isMissing = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
      const message = `Cannot read ${written}: ${whyUnreadable(error)}.`;
      return { path: file, result: problem(isMissing ? 'missing' : 'unreadable', message) };
    }
  }

  private versionOf(file: string, text: string, isText: boolean): SourceFile {
    const known = this.versions.get(file);
    const version = known?.json.text === text && known.isText === isText ? known : sourceOf(file, text, isText);
    this.versions.delete(file);
    this.versions.set(file, version);
    if (this.versions.size > MAX_CACHED_FILES) this.versions.delete(this.versions.keys().next().value!);
    return version;
  }
}

/** A chat that has no file to name others from, such as a record of a data set or an import. Nothing in it is followed. */
export function standalone(own: ChatFile, file = ''): LoadedChat {
  const source: SourceFile = { path: file, json: own.json, isText: false };
  return {
    path: file,
    own,
    chat: own.chat,
    sources: [source],
    dependencies: [],
    problems: [],
    placeOf: (at) => ({ file: source, path: at }),
    pathOf: (at, inFile = file) => (inFile === file ? at : undefined),
    withTexts: (texts) =>
      texts.has(file) ? standalone(chatFileOf(sourceOf(file, texts.get(file)!)), file) : standalone(own, file),
  };
}

export async function readSharedFile(file: string): Promise<string> {
  const stats = await stat(file);
  // A pipe or a device could be read for ever.
  if (!stats.isFile() && !stats.isDirectory()) throw new Error('it is not a regular file');
  return readTextFile(file);
}

/** The chat that the files opened so far make, and the requests that are still to be opened. */
function assemble(
  source: SourceFile,
  ownFolder: string,
  lookUp: (request: Request) => Opened | undefined,
): { loaded: LoadedChat; lacking: Request[] } {
  const lacking: Request[] = [];
  const sources = new Set([source]);
  const dependencies = new Set<string>();
  const folderOf = (file: SourceFile): string => (file === source ? ownFolder : path.dirname(file.path));
  let realPath: string | undefined;

  const { root, problems } = resolve(source, (written, from, isBase) => {
    const request = { written, folder: folderOf(from), isText: !isBase && !/\.json$/i.test(written) };
    const known = lookUp(request);
    if (!known) {
      lacking.push(request);
      return problem('unreadable', `${written} has not been read.`);
    }
    if (!request.isText && known.path === (realPath ??= resolvePath(source.path, ownFolder))) return ok(source);
    dependencies.add(known.path);
    if (known.result.ok) sources.add(known.result.value);
    return known.result;
  });

  const wayTo = memoize((file: SourceFile) => wayBetween(ownFolder, folderOf(file)));
  const rebased = sources.size > 1 ? rebasePaths(root, wayTo) : root;
  const own = chatFileOf(source);
  const loaded: LoadedChat = {
    path: source.path,
    own,
    chat: rebased.parts ? readChat(rebased.value) : own.chat,
    sources: [...sources],
    dependencies: [...dependencies],
    problems,
    placeOf: (at) => placeIn(rebased, at),
    pathOf: (at, file = source.path) => pathIn(rebased, file, at),
    withTexts(texts) {
      const edited = memoize((file: SourceFile) =>
        texts.has(file.path) ? sourceOf(file.path, texts.get(file.path)!, file.isText) : file,
      );
      return assemble(edited(source), ownFolder, (request) => {
        const known = lookUp(request);
        return known?.result.ok ? { ...known, result: ok(edited(known.result.value)) } : known;
      }).loaded;
    },
  };
  return { loaded, lacking };
}

/** The relative path from one folder to another. It is the short one even if `from` is reached through a link. */
function wayBetween(from: string, to: string): string {
  if (from === to) return '.';
  const way = pathFrom(resolvePath('.', from), to);
  return resolvePath(way, from) === to ? way : pathFrom(from, to);
}

function sourceOf(file: string, text: string, isText = false): SourceFile {
  if (!isText) return { path: file, json: parseDocument(text), isText };
  // So that a prompt, and the recordings made with it, are the same whichever system checked the file out.
  const value = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return { path: file, json: { text, value, problems: [], tree: undefined, mayRepeatKeys: false }, isText };
}

const chatFiles = new WeakMap<SourceFile, ChatFile>();

function ownSource(file: string, own: string | ChatFile): SourceFile {
  if (typeof own === 'string') return sourceOf(file, own);
  const source = { path: file, json: own.json, isText: false };
  chatFiles.set(source, own);
  return source;
}

function chatFileOf(source: SourceFile): ChatFile {
  if (!chatFiles.has(source)) chatFiles.set(source, { json: source.json, chat: readChat(source.json.value) });
  return chatFiles.get(source)!;
}
