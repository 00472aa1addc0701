import path from 'node:path';
import * as vscode from 'vscode';
import { fileNameOf } from '../chat-document';
import { freeName } from '../files/free-name';
import { writeFile } from '../files/write-file';
import { rewriteOwnPaths } from '../moves/follow';
import { notify } from '../notify';
import type { Services } from '../services';
import { scratchFolder } from '../files/chat-names';

const EMPTY_CHAT = '{\n  "messages": []\n}\n';

/** Scratch chats are ordinary chat files, kept in the workspace's own storage until they are saved elsewhere. */
export class Scratches {
  private readonly folder = scratchFolder();

  constructor(private readonly services: Services) {}

  /** The newest first. */
  async list(): Promise<vscode.Uri[]> {
    await vscode.workspace.fs.createDirectory(this.folder);
    const names = (await vscode.workspace.fs.readDirectory(this.folder)).map(([name]) => name);
    const chats = names.filter((name) => name.endsWith('.chat.json'));
    return chats
      .sort()
      .reverse()
      .map((name) => vscode.Uri.joinPath(this.folder, name));
  }

  async create(text = EMPTY_CHAT): Promise<vscode.Uri> {
    const uri = vscode.Uri.joinPath(this.folder, `scratch-${Date.now()}.chat.json`);
    await writeFile(uri, text);
    return uri;
  }

  /** A scratch chat with the text of one that lies elsewhere. */
  async createFrom(oldUri: vscode.Uri, text: string): Promise<vscode.Uri> {
    const newUri = await this.create(text);
    await rewriteOwnPaths(this.services, { oldUri, newUri });
    return newUri;
  }

  /** An empty scratch chat. The newest is used again if it is still empty, so that empty ones do not pile up. */
  async empty(): Promise<vscode.Uri> {
    const [newest] = await this.list();
    const isEmpty = newest && (await vscode.workspace.openTextDocument(newest)).getText() === EMPTY_CHAT;
    return isEmpty ? newest : this.create();
  }

  /** Asks where, and moves the chat there. */
  async saveAs(document: vscode.TextDocument): Promise<vscode.Uri | undefined> {
    const workspace = vscode.workspace.workspaceFolders?.[0]?.uri;
    const picked = await vscode.window.showSaveDialog({
      defaultUri: workspace && (await freeName(workspace, 'conversation')),
      title: vscode.l10n.t('Save Scratch Chat as File'),
    });
    if (!picked || picked.toString() === document.uri.toString()) return undefined;
    // The dialog has asked about replacing the name that was typed, but not about the one with our ending.
    const stem = path.posix.basename(picked.path).replace(/(\.chat)?(\.json)?$/, '');
    const uri = picked.path.endsWith('.chat.json') ? picked : await freeName(vscode.Uri.joinPath(picked, '..'), stem);
    // As a rename, the move is followed by the chat's tab, preview, tests, recording and draft.
    const rename = new vscode.WorkspaceEdit();
    rename.renameFile(document.uri, uri, { overwrite: uri === picked });
    await document.save();
    if (!(await vscode.workspace.applyEdit(rename))) {
      return void notify('Error', vscode.l10n.t('The chat could not be saved as {0}.', fileNameOf(uri)));
    }
    await rewriteOwnPaths(this.services, { oldUri: document.uri, newUri: uri });
    return uri;
  }
}
