// Tells the panel which files have a new address. It may be opened long after they moved, so moves wait for it here.
import * as vscode from 'vscode';

export type Rename = vscode.FileRenameEvent['files'][number];

const waiting: Rename[] = [];
let listener: ((rename: Rename) => void) | undefined;

export function announceMoves(renames: readonly Rename[]): void {
  for (const rename of renames) {
    if (listener) listener(rename);
    else waiting.push(rename);
  }
}

/** Gives the one listener each move so far, in order, and then each new one. */
export function listenForMoves(listen: (rename: Rename) => void): vscode.Disposable {
  listener = listen;
  announceMoves(waiting.splice(0));
  return new vscode.Disposable(() => (listener = undefined));
}
