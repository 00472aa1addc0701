import path from 'node:path';
import * as vscode from 'vscode';
import { readChatFile } from '../../chat/read';
import { applyEdits } from '../../json/edit';
import { pathFrom } from '../../trust/paths';
import { movePaths } from '../../view/changes';
import { chatFileOf } from '../chat-document';
import { freeName } from '../files/free-name';
import { writeFile } from '../files/write-file';
import { scopeOf } from '../scope';

const EMPTY_CHAT = '{\n  "messages": []\n}\n';

/** Scratch chats are ordinary chat files, kept in the workspace's own storage until they are saved elsewhere. */
export class Scratches {
  private readonly folder: vscode.Uri;

  constructor({ storageUri, globalStorageUri }: vscode.ExtensionContext) {
    this.folder = vscode.Uri.file(path.join((storageUri ?? globalStorageUri).fsPath, 'scratch'));
  }

  holds(uri: vscode.Uri): boolean {
    return vscode.Uri.joinPath(uri, '..').toString() === this.folder.toString();
  }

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
  createFrom(origin: vscode.Uri, text: string): Promise<vscode.Uri> {
    const move = (file: string): string => pathFrom(this.folder.fsPath, path.resolve(scopeOf(origin).folder, file));
    return this.create(applyEdits(text, movePaths(readChatFile(text), move)));
  }

  /** The newest if nothing has been put in it, so that empty ones do not pile up. */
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
    const move = (file: string): string => pathFrom(scopeOf(uri).folder, path.resolve(this.folder.fsPath, file));
    const text = applyEdits(document.getText(), movePaths(chatFileOf(document), move));
    await writeFile(uri, text, { mayReplace: uri === picked });
    await document.save();
    await vscode.workspace.fs.delete(document.uri);
    return uri;
  }
}
