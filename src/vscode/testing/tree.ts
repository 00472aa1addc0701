import * as vscode from 'vscode';
import { readChatFile, type ChatFile } from '../../chat/read';
import { positionsIn } from '../../common/lines';
import { keyRangeOf } from '../../json/locate';
import type { Path } from '../../json/path';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { testsOf, whyNotTestable, type ChatTest, type Entry } from '../../testing/cases';
import { chatFileOf, fileNameOf } from '../chat-document';
import type { Services } from '../services';

const PATTERN = '**/*.chat.json';
const MENTIONS_TESTS = /"(?:expect|cases|variants)"\s*:/;

/** A longer file's cases are listed when it is unfolded or run, since parsing it would be felt. */
const MAX_EAGER_LENGTH = 300_000;

export interface LoadedTests {
  file: ChatFile;
  /** The item of each test, by the test's name. */
  items: Map<string, vscode.TestItem>;
}

/** The items of the Testing view: files, then their cases, then each case's variants. */
export class TestTree {
  private isWatching = false;

  constructor(
    private readonly services: Services,
    readonly controller: vscode.TestController,
  ) {}

  async resolve(item: vscode.TestItem | undefined): Promise<void> {
    await (item ? this.load(item) : this.discover());
  }

  async discover(): Promise<void> {
    if (!this.isWatching) this.watch();
    const found = await vscode.workspace.findFiles(PATTERN, '**/node_modules/**');
    const known = [...this.controller.items].map(([, item]) => item.uri!);
    for (const uri of known) await this.follow({ uri, isClosed: !openDocument(uri) });
    for (const uri of found) if (!this.controller.items.get(uri.toString())) await this.refresh(uri);
  }

  async follow({ uri, isClosed }: Pick<vscode.TextDocument, 'uri' | 'isClosed'>): Promise<void> {
    if (isClosed && !vscode.workspace.getWorkspaceFolder(uri)) this.controller.items.delete(uri.toString());
    else await this.refresh(uri);
  }

  /** Reads a file's tests as they are now, unsaved changes included. A broken file gives what is wrong with it. */
  async load(item: vscode.TestItem): Promise<LoadedTests | vscode.TestMessage> {
    const uri = item.uri!;
    const document = openDocument(uri);
    let file: ChatFile;
    try {
      file = document ? chatFileOf(document) : readChatFile(await readTextFile(uri.fsPath));
    } catch (error) {
      return new vscode.TestMessage(vscode.l10n.t('Cannot read {0}: {1}.', fileNameOf(uri), whyUnreadable(error)));
    }
    const problem = whyNotTestable(file);
    if (!problem) return { file, items: this.fill(item, file) };
    // The items stay as they were, so that gutter icons do not flicker while the user types.
    const location = new vscode.Location(uri, new vscode.Position(problem.line - 1, problem.column - 1));
    return Object.assign(new vscode.TestMessage(problem.message), { location });
  }

  private watch(): void {
    this.isWatching = true;
    const { workspace } = vscode;
    const watcher = workspace.createFileSystemWatcher(PATTERN);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
      on((uri) => uri.path.includes('/node_modules/') || this.refresh(uri));
    }
    // The watcher tells nothing of the files in a folder that comes or goes as a whole.
    const folderEvents = [
      workspace.onDidChangeWorkspaceFolders,
      workspace.onDidRenameFiles,
      workspace.onDidDeleteFiles,
    ];
    this.services.context.subscriptions.push(watcher, ...folderEvents.map((on) => on(() => this.discover())));
  }

  private async refresh(uri: vscode.Uri): Promise<void> {
    // Only a file on disk has a place for its recording.
    if (uri.scheme !== 'file') return;
    const { items } = this.controller;
    const id = uri.toString();
    const text = openDocument(uri)?.getText() ?? (await readTextFile(uri.fsPath).catch(() => ''));
    if (!MENTIONS_TESTS.test(text)) return items.delete(id);
    const item = items.get(id) ?? this.controller.createTestItem(id, fileNameOf(uri), uri);
    item.description = vscode.workspace.asRelativePath(uri).slice(0, -fileNameOf(uri).length - 1);
    item.canResolveChildren = text.length > MAX_EAGER_LENGTH;
    items.add(item);
    if (!item.canResolveChildren) await this.load(item);
  }

  private fill(fileItem: vscode.TestItem, { json, chat }: ChatFile): LoadedTests['items'] {
    const positionAt = positionsIn(json.text);
    const rangeAt = (path: Path): vscode.Range => {
      const { line, column } = positionAt(keyRangeOf(json, path).start);
      return new vscode.Range(line - 1, column - 1, line - 1, column - 1);
    };
    const children = new Map<vscode.TestItem, Map<string, vscode.TestItem>>([[fileItem, new Map()]]);
    const childOf = (parent: vscode.TestItem, entry: Entry | undefined): vscode.TestItem => {
      if (!entry) return parent;
      const siblings = children.get(parent)!;
      const id = `${entry.path![0]}/${entry.name}`;
      let item = siblings.get(id);
      if (item) return item;
      item = parent.children.get(id) ?? this.controller.createTestItem(id, entry.name, fileItem.uri);
      item.range = rangeAt(entry.path!);
      siblings.set(id, item);
      children.set(item, new Map());
      return item;
    };
    const itemOf = (test: ChatTest): vscode.TestItem => childOf(childOf(fileItem, test.case), test.variant);
    const items = new Map(testsOf(chat).map((test) => [test.name, itemOf(test)]));
    fileItem.range = rangeAt([['cases', 'variants', 'expect'].find((key) => chat.root.has(key)) ?? 'expect']);
    for (const [parent, ones] of children) parent.children.replace([...ones.values()]);
    return items;
  }
}

function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}
