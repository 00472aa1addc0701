import * as vscode from 'vscode';
import { holds, isSavedCopy, lengthOf, renamedUri, tryToOpen } from '../chat-document';

/**
 * A chat file that a page shows. It is still followed after it is closed or first saved, or it or its folder is
 * renamed.
 */
export class FollowedFile {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly replaced = new vscode.EventEmitter<void>();
  private readonly lost = new vscode.EventEmitter<void>();
  /** Its text changed, or `document` did. */
  readonly onDidChange = this.changed.event;
  /** `document` is another object now, perhaps with another name. */
  readonly onDidReplace = this.replaced.event;
  /** It was deleted, or was never saved and has been closed. */
  readonly onDidLose = this.lost.event;
  private readonly listeners: vscode.Disposable;
  private isDisposed = false;
  private renamingTo: vscode.Uri | undefined;
  private savedAs: vscode.Uri | undefined;

  constructor(public document: vscode.TextDocument) {
    const { workspace } = vscode;
    this.listeners = vscode.Disposable.from(
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.document && contentChanges.length > 0) this.changed.fire();
      }),
      workspace.onWillRenameFiles((event) => (this.renamingTo = renamedUri(this.uri, event))),
      workspace.onDidRenameFiles((event) => {
        const uri = renamedUri(this.uri, event);
        this.renamingTo = undefined;
        if (uri) void this.reopen(uri);
      }),
      workspace.onDidSaveTextDocument((saved) => {
        if (isSavedCopy(saved, this.document)) this.savedAs = saved.uri;
      }),
      workspace.onDidDeleteFiles(({ files }) => files.some((uri) => holds(uri, this.uri)) && this.lost.fire()),
      workspace.onDidCloseTextDocument((document) => {
        if (document !== this.document || this.renamingTo || !document.isClosed) return;
        const uri = document.isUntitled ? this.savedAs : document.uri;
        if (uri) void this.reopen(uri);
        else this.lost.fire();
      }),
    );
  }

  get uri(): vscode.Uri {
    return this.document.uri;
  }

  dispose(): void {
    this.isDisposed = true;
    vscode.Disposable.from(this.listeners, this.changed, this.replaced, this.lost).dispose();
  }

  private async reopen(uri: vscode.Uri): Promise<void> {
    const document = await tryToOpen(uri);
    if (this.isDisposed) return;
    if (!document) return this.lost.fire();
    this.document = document;
    this.replaced.fire();
    this.changed.fire();
  }
}

/** Working through more than this at each keystroke would be felt. */
export const LARGE_LENGTH = 1_000_000;

export function isLarge(document: vscode.TextDocument): boolean {
  return lengthOf(document) > LARGE_LENGTH;
}
