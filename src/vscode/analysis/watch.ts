import path from 'node:path';
import * as vscode from 'vscode';
import { realPathOf } from '../prompt/access';

/** Tells which chats are affected when a file that they read changes, on the disk or in an editor. */
export class FileWatch {
  /** For each chat's address, the paths that each of its readers has read. A folder stands for the files in it. */
  private readonly lists = new Map<string, Map<string, string[]>>();
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly typing: vscode.Disposable;

  constructor(private readonly onChange: (chats: string[]) => void) {
    const edited = ({ uri }: vscode.TextDocument): void => {
      if (uri.scheme === 'file' && this.watchers.size > 0) this.changed(uri);
    };
    this.typing = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      // Closing drops unsaved changes.
      vscode.workspace.onDidCloseTextDocument(edited),
    );
  }

  /** Replaces the list of one of a chat's readers. */
  follow(chat: string, reader: string, files: string[]): void {
    const lists = this.lists.get(chat) ?? new Map<string, string[]>();
    const added = files.filter((file) => !lists.get(reader)?.includes(file));
    this.lists.set(chat, lists.set(reader, files));
    this.watchFolders();
    // The user may have typed in one of them after it was read, and before it was watched.
    const isBeingEdited = ({ isDirty, uri }: vscode.TextDocument): boolean =>
      isDirty && added.includes(realPathOf(uri));
    if (added.length > 0 && vscode.workspace.textDocuments.some(isBeingEdited)) this.onChange([chat]);
  }

  forget(chat: string): void {
    if (this.lists.delete(chat)) this.watchFolders();
  }

  dispose(): void {
    vscode.Disposable.from(this.typing, ...this.watchers.values()).dispose();
  }

  private filesOf(chat: string): string[] {
    return [...this.lists.get(chat)!.values()].flat();
  }

  private watchFolders(): void {
    const files = [...this.lists.keys()].flatMap((chat) => this.filesOf(chat));
    const folders = new Set(files.map((file) => path.dirname(file)));
    for (const [folder, watcher] of this.watchers) {
      if (!folders.has(folder) && this.watchers.delete(folder)) watcher.dispose();
    }
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(vscode.Uri.file(folder), '*'),
      );
      for (const listen of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
        listen((uri) => this.changed(uri));
      this.watchers.set(folder, watcher);
    }
  }

  private changed(uri: vscode.Uri): void {
    const file = realPathOf(uri);
    // A model's folder may also hold chats, which are no part of the model.
    const folder = file.endsWith('.chat.json') ? undefined : path.dirname(file);
    const reads = (chat: string): boolean =>
      chat !== uri.toString() && this.filesOf(chat).some((one) => one === file || one === folder);
    const chats = [...this.lists.keys()].filter(reads);
    if (chats.length > 0) this.onChange(chats);
  }
}
