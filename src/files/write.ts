// The one way in which Chatfile writes a file: all of it or nothing, and never over a change that it has not seen.
import fs, { type BigIntStats } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { ok, problem, type Problem, type Result } from '../common/result';
import { temporary } from './leftovers';
import { lockFile } from './lock';
import { overwrite } from './overwrite';
import { encodeLike, whyUnreadable } from './text-file';

// Unlike `fs.write`, this goes on after a short write, and so meets the error of a full disk.
const writeAll = promisify(fs.writeFile);
const flushToDisk = promisify(fs.fsync);

const ATTEMPTS = 5;

/** A whole file, in one piece or several. Text is written as UTF-8, unless it changes a file that is in UTF-16. */
export type Content = string | Uint8Array | readonly (string | Uint8Array)[];

/** Its message is a whole sentence: "Cannot write FILE: the disk is full." */
export interface WriteProblem extends Problem<'locked' | 'changed' | 'exists' | 'unwritable'> {
  /** The words after the colon. */
  reason: string;
}

export interface Draft {
  /** Differs after any change to the file, so a caller that remembers it need not read again. Missing if no file is there. */
  version: string | undefined;
  /** For content that does not fit in memory. It goes before the content that is returned. */
  write: (content: Content) => Promise<void>;
  /** The bytes that this file needs for a text from its middle, for a caller that writes the same text many times. */
  encode: (text: string) => Uint8Array;
}

/** Reads the file, and gives its new content, or `undefined` to leave it as it is. */
type Change = (draft: Draft) => Content | undefined | Promise<Content | undefined>;

interface ChangeOptions {
  /**
   * For a file that another program may hold open to append to. The file is overwritten in place, and if it grows
   * while it is read, the change is refused rather than tried again.
   */
  isLog?: boolean;
}

/**
 * Changes or makes a file. `change` runs under the file's lock, and must do its reading there. An editor takes no lock,
 * so if the file is saved meanwhile, `change` is called again. Mode, owner and links are kept.
 *
 * Gives the file's new version, or `undefined` if it was left. What `change` throws is passed on, unless it is an error
 * of the file system.
 */
export function changeFile(
  file: string,
  change: Change,
  { isLog = false }: ChangeOptions = {},
): Promise<Result<string | undefined, WriteProblem>> {
  return reporting(file, async () => {
    for (let attempt = 0; attempt < (isLog ? 1 : ATTEMPTS); attempt++) {
      const target = followLinks(file);
      const lock = await lockFile(target, 'write');
      if (!lock.ok) return cannotWrite(file, 'locked', lock.message);
      try {
        // The lock's file doubles as the draft, so the next writer clears away one that a killed process left.
        const outcome = await tryToChange(target, lock.value.path, change, isLog);
        if (outcome !== 'overtaken') return ok(outcome.version);
      } finally {
        lock.value.release();
      }
    }
    return cannotWrite(
      file,
      'changed',
      'another program is changing it, so it was left alone. Try again when that ends',
    );
  });
}

/**
 * For a file whose old content does not matter, such as a report or a cache. It may be a device or a pipe.
 * A missing folder is made.
 */
export function replaceFile(file: string, content: Content): Promise<Result<unknown, WriteProblem>> {
  return reporting<unknown>(file, async () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const stats = statOf(file);
    if (!stats || stats.isFile()) return changeFile(file, () => partsOf(content).map(asUtf8));
    return ok(await fs.promises.writeFile(file, content));
  });
}

/** Makes a new file, and its folder if need be. If the name is taken, the problem's kind is `exists`. */
export function createFile(file: string, content: Content): Promise<Result<void, WriteProblem>> {
  return reporting(file, async () => {
    const draft = path.join(path.dirname(file), `.chatfile-${process.pid}-${Math.random().toString(36).slice(2)}`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const discard = temporary(draft);
    try {
      await withOpenFile(draft, 'wx', (descriptor) => draftFor(descriptor, undefined, Buffer.alloc(0)).write(content));
      return publish(draft, file) ? ok(undefined) : cannotWrite(file, 'exists', 'it is there already');
    } finally {
      discard();
    }
  });
}

/** Gives the draft its name, unless that is taken. */
function publish(draft: string, file: string): boolean {
  try {
    fs.linkSync(draft, file);
  } catch {
    if (fs.lstatSync(file, { throwIfNoEntry: false })) return false;
    // Some file systems have no hard links.
    fs.renameSync(draft, file);
  }
  return true;
}

async function tryToChange(
  file: string,
  draftPath: string,
  change: Change,
  isLog: boolean,
): Promise<{ version?: string } | 'overtaken'> {
  const before = statOf(file);
  const version = versionOf(before);
  const isUnchanged = (): boolean => versionOf(statOf(file)) === version;
  // A rename would replace a read-only file without complaint.
  if (before) fs.accessSync(file, fs.constants.W_OK);
  let mayRename = true;
  const written = await withOpenFile(draftPath, 'r+', async (descriptor) => {
    if (before) mayRename = copyPermissions(descriptor, before) && before.nlink <= 1n && !isLog;
    const draft = draftFor(descriptor, version, before ? await firstBytes(file) : Buffer.alloc(0));
    const content = await change(draft);
    if (content === undefined) return undefined;
    await draft.write(content);
    await flushToDisk(descriptor);
    return fs.fstatSync(descriptor, { bigint: true });
  });
  if (!written) return {};
  if (!isUnchanged()) return 'overtaken';
  // The version is the draft's, since the file may have been saved again by the time that we could look at it.
  if (mayRename && tryToRename(draftPath, file, before !== undefined)) return { version: versionOf(written) };
  return overwrite(file, draftPath, isUnchanged) ? { version: versionOf(statOf(file)) } : 'overtaken';
}

/** Gives false if the owner cannot be kept, as for another user's file in a shared folder. */
function copyPermissions(descriptor: number, { mode, uid, gid }: BigIntStats): boolean {
  try {
    const own = fs.fstatSync(descriptor, { bigint: true });
    // The mode comes first, so that a private file's draft is private whatever happens to its owner.
    if (own.mode !== mode) fs.fchmodSync(descriptor, Number(mode));
    if (own.uid !== uid || own.gid !== gid) fs.fchownSync(descriptor, Number(uid), Number(gid));
    return true;
  } catch {
    return false;
  }
}

/** A file that is mounted into a container, or that a program has open on Windows, can be written but not replaced. */
function tryToRename(draft: string, file: string, canOverwrite: boolean): boolean {
  try {
    fs.renameSync(draft, file);
    return true;
  } catch (error) {
    if (canOverwrite && ['EBUSY', 'EXDEV', 'EPERM'].includes((error as NodeJS.ErrnoException).code!)) return false;
    throw error;
  }
}

async function withOpenFile<Value>(
  file: string,
  flags: string,
  use: (descriptor: number) => Promise<Value>,
): Promise<Value> {
  const descriptor = fs.openSync(file, flags);
  try {
    return await use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function draftFor(descriptor: number, version: string | undefined, oldStart: Uint8Array): Draft {
  const markLength = encodeLike('', oldStart).length;
  const encode = (text: string): Uint8Array =>
    markLength === 0 ? Buffer.from(text) : encodeLike(`\uFEFF${text}`, oldStart).subarray(markLength);
  let isEmpty = true;
  const write = async (content: Content): Promise<void> => {
    for (const part of partsOf(content)) {
      if (part.length === 0) continue;
      await writeAll(descriptor, typeof part !== 'string' ? part : isEmpty ? encodeLike(part, oldStart) : encode(part));
      isEmpty = false;
    }
  };
  return { version, write, encode };
}

/** Enough of them to hold a byte-order mark. */
function firstBytes(file: string): Promise<Uint8Array> {
  return withOpenFile(file, 'r', (descriptor) => {
    const bytes = Buffer.alloc(3);
    return Promise.resolve(bytes.subarray(0, fs.readSync(descriptor, bytes)));
  });
}

function partsOf(content: Content): readonly (string | Uint8Array)[] {
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
}

function asUtf8(part: string | Uint8Array): Uint8Array {
  return typeof part === 'string' ? Buffer.from(part) : part;
}

/** The real path of the file, also where it or the target of its symbolic link does not exist yet. */
function followLinks(file: string): string {
  if (statOf(file)) return fs.realpathSync.native(file);
  const folder = fs.realpathSync.native(path.dirname(file));
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(path.resolve(folder, fs.readlinkSync(file))) : path.join(folder, path.basename(file));
}

function statOf(file: string): BigIntStats | undefined {
  return fs.statSync(file, { bigint: true, throwIfNoEntry: false });
}

function versionOf(stats: BigIntStats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than this system allows',
  EROFS: 'the disk is read-only',
  EIO: 'the disk failed',
};

async function reporting<Value>(
  file: string,
  work: () => Promise<Result<Value, WriteProblem>>,
): Promise<Result<Value, WriteProblem>> {
  try {
    return await work();
  } catch (error) {
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return cannotWrite(file, 'unwritable', REASONS[code] ?? whyUnreadable(error));
  }
}

function cannotWrite(file: string, kind: WriteProblem['kind'], reason: string): WriteProblem {
  return { ...problem(kind, `Cannot write ${file}: ${reason}.`), reason };
}
