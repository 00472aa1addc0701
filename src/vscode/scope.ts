import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { PathScope } from '../trust/paths';
import { fileNameOf } from './chat-document';
import { isExampleCopy } from './files/example-copies';
import { notify } from './notify';

// Any address has an `fsPath`, but only that of a `file` is sure to mean the disk that we run on. In a remote window
// that is the remote disk, and a file of the user's own machine is a `vscode-local`.

/** These have the path of a real file, or of one that is to be. */
const BESIDE_REAL_FILES = new Set(['file', 'untitled', 'git', 'chatfile-transcript']);

/** Where a chat's relative paths start, and what it may read without asking. */
export function scopeOf(uri: vscode.Uri): PathScope {
  if (!BESIDE_REAL_FILES.has(uri.scheme)) return { folder: homedir(), roots: [] };
  const roots = foldersOnDisk().map(({ fsPath }) => fsPath);
  if (!uri.path.startsWith('/')) return { folder: roots[0] ?? homedir(), roots };
  const folder = vscode.Uri.joinPath(uri, '..').fsPath;
  const standsAlone = !vscode.workspace.workspaceFolders?.length || isExampleCopy(uri);
  return { folder, roots: standsAlone ? [folder] : roots };
}

/** The path that the loader knows a chat by. One that is not on disk, such as an older version, gets a path of no file. */
export function pathOf(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? uri.fsPath : path.join(scopeOf(uri).folder, `${fileNameOf(uri)} (${uri.scheme})`);
}

export function foldersOnDisk(): vscode.Uri[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === 'file');
}

/** For a command that reads or writes by path. If one of these is elsewhere it says so, and gives false. */
export function requireOnDisk(...uris: vscode.Uri[]): boolean {
  const away = uris.find(({ scheme }) => scheme !== 'file');
  if (away) void notify('Error', vscode.l10n.t('{0} is not on the disk that Chatfile runs on.', fileNameOf(away)));
  return !away;
}
