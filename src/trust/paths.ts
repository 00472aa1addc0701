import { realpathSync } from 'node:fs';
import path from 'node:path';
import { permissionFor } from './permission';
import type { Permission } from './types';

/** Where a chat file is, and what it may read without asking. All paths are absolute. */
export interface PathScope {
  /** What the file's paths are relative to. */
  folder: string;
  /** The workspace's folders; for the command line, the working folder and the file's. */
  roots: readonly string[];
}

interface NamedPath {
  /** Absolute, with links resolved. Read this one, since it is what was judged. It may not exist. */
  path: string;
  /** What the user must approve before it is read, if anything. */
  permission: Permission | undefined;
}

/** The rule for every path that a chat file names: a hidden file, or one outside the roots, needs approval. */
export function resolveNamedPath(written: string, scope: PathScope): NamedPath {
  const resolved = resolvePath(written, scope.folder);
  const roots = scope.roots.map(followLinks).filter((root) => contains(root, resolved));
  // A hidden folder does not count as hidden if the chat itself is inside it.
  const isHidden = [followLinks(scope.folder), ...roots].every((base) => hasHiddenStep(path.relative(base, resolved)));
  if (roots.length > 0 && !isHidden) return { path: resolved, permission: undefined };
  const summary = `The chat reads ${roots.length === 0 ? 'a path outside the workspace' : 'a hidden file'}.`;
  const details = [`Reads: ${resolved}`, ...(written === resolved ? [] : [`Written as: ${written}`])];
  return { path: resolved, permission: permissionFor(summary, details, scope.folder) };
}

/** Absolute and with links resolved, for a path whose use needs approval wherever it is. */
export function resolvePath(written: string, folder: string): string {
  const absolute = path.resolve(folder, written);
  return isOnOtherShare(absolute, folder) ? absolute : followLinks(absolute);
}

/** On Windows, merely looking at another machine's share sends it the user's credentials. */
export function isOnOtherShare(absolute: string, folder: string): boolean {
  return absolute.startsWith('\\\\') && !contains(path.parse(folder).root, absolute);
}

/** A path as a chat in `folder` writes it: relative, and with forward slashes, so that it works on every system. */
export function pathFrom(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/') || '.';
}

function followLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(followLinks(parent), path.basename(file));
  }
}

export function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

function hasHiddenStep(relative: string): boolean {
  return relative.split(path.sep).some((step) => step.startsWith('.') && step !== '..');
}
