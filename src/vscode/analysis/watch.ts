import path from 'node:path';
import * as vscode from 'vscode';
import { contains } from '../../trust/paths';
import { realPathOf, realPathOfEdited } from '../prompt/access';
import { foldersOnDisk } from '../scope';

/** Tells which chats are affected when a file that they read changes, on the disk or in an editor. */
export class FileWatch {
  /** For each chat's address, the paths that each of its readers has read. A folder stands for the files in it. */
  private readonly lists = new Map<string, Map<string, string[]>>();
  /** The paths of all those lists, each once. */
  private files: string[] = [];
  /** Every step of those paths. Most changes in a workspace are to other files, and this tells so without asking the disk. */
  private names = new Set<string>();
  /** For folders outside the workspace, which the editor does not watch by itself. */
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly onChange: (chats: string[]) => void) {
    const edited = ({ uri }: vscode.TextDocument): void => {
      if (uri.scheme === 'file' && this.names.size > 0) this.changed(uri);
    };
    this.listeners = vscode.Disposable.from(
      this.watchDisk('**'),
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
    const isBeingEdited = (document: vscode.TextDocument): boolean =>
      document.isDirty && added.includes(realPathOfEdited(document));
    if (added.length > 0 && vscode.workspace.textDocuments.some(isBeingEdited)) this.onChange([chat]);
  }

  forget(chat: string): void {
    if (this.lists.delete(chat)) this.watchFolders();
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, ...this.watchers.values()).dispose();
  }

  private filesOf(chat: string): string[] {
    return [...this.lists.get(chat)!.values()].flat();
  }

  private watchFolders(): void {
    this.files = [...new Set([...this.lists.keys()].flatMap((chat) => this.filesOf(chat)))];
    this.names = new Set(this.files.flatMap((file) => file.split(path.sep)));
    const roots = foldersOnDisk().map(realPathOf);
    const outside = this.files.filter((file) => !roots.some((root) => contains(root, file)));
    const folders = new Set(outside.map((file) => path.dirname(file)));
    for (const [folder, watcher] of this.watchers) {
      if (!folders.has(folder) && this.watchers.delete(folder)) watcher.dispose();
    }
    for (const folder of folders) {
      if (!this.watchers.has(folder))
        this.watchers.set(folder, this.watchDisk(new vscode.RelativePattern(vscode.Uri.file(folder), '*')));
    }
  }

  private watchDisk(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const mayMatter = ({ path: file }: vscode.Uri): boolean =>
      file
        .split('/')
        .slice(-2)
        .some((name) => this.names.has(name));
    watcher.onDidChange((uri) => mayMatter(uri) && this.changed(uri));
    // Of a folder that comes or goes as a whole, the editor names only the folder.
    for (const listen of [watcher.onDidCreate, watcher.onDidDelete])
      listen((uri) => mayMatter(uri) && this.changed(uri, true));
    return watcher;
  }

  private changed(uri: vscode.Uri, withContents = false): void {
    const file = realPathOf(uri);
    // A model's folder may also hold chats, which are no part of the model.
    const folder = file.endsWith('.chat.json') ? undefined : path.dirname(file);
    const isAffected = (one: string): boolean =>
      one === file || one === folder || (withContents && contains(file, one));
    // A rename may edit hundreds of chats at once, and few of them are read by another.
    if (!this.files.some(isAffected)) return;
    const chats = [...this.lists.keys()].filter(
      (chat) => chat !== uri.toString() && this.filesOf(chat).some(isAffected),
    );
    if (chats.length > 0) this.onChange(chats);
  }
}
