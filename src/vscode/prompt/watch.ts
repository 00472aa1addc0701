import path from 'node:path';
import * as vscode from 'vscode';
import { isChatDocument } from '../chat-document';
import { realPathOf } from './access';

/** Tells when a template or a model's file changes, on the disk or in an editor. */
export class FileWatch {
  private files = new Set<string>();
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly typing: vscode.Disposable;

  constructor(private readonly onChange: () => void) {
    const edited = (document: vscode.TextDocument): void => {
      if (this.files.size > 0 && !isChatDocument(document) && document.uri.scheme !== 'output')
        this.changed(document.uri);
    };
    this.typing = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      vscode.workspace.onDidCloseTextDocument(edited),
    );
  }

  /** Replaces the set of paths. A folder stands for the files in it. */
  follow(files: Iterable<string>): void {
    this.files = new Set(files);
    const folders = new Set([...this.files].map((file) => path.dirname(file)));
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

  dispose(): void {
    this.follow([]);
    this.typing.dispose();
  }

  private changed(uri: vscode.Uri): void {
    const file = realPathOf(uri);
    if (this.files.has(file) || (this.files.has(path.dirname(file)) && !file.endsWith('.chat.json'))) this.onChange();
  }
}
