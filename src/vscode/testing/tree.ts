import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { joinedFile } from '../../chat/joined';
import type { LoadedChat } from '../../chat/loaded';
import { hasQuestion } from '../../chat/progress';
import type { ChatFile } from '../../chat/read';
import { positionsIn } from '../../common/lines';
import { keyRangeOf } from '../../json/locate';
import type { Path } from '../../json/path';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { ownPathOf } from '../../language/spans';
import { testsOf, whyNotTestable, type ChatTest, type Entry } from '../../testing/cases';
import { faultIn, loadChat } from '../analysis/load';
import { documentIfOpen, fileNameOf } from '../chat-document';
import { chatNameOf, isScratch, withoutIcons } from '../files/chat-names';
import { realPathOf } from '../prompt/access';
import type { Services } from '../services';

const PATTERN = '**/*.chat.json';
const TEST_KEYS = ['cases', 'variants', 'expect'];
/** A chat may inherit its `expect` or `variants`. */
const MAY_HAVE_TESTS = /"(?:expect|cases|variants|extends)"\s*:/;

/** If a chat or a file that it shares is longer, its cases are listed when it is unfolded or run, since parsing it would be felt. */
const MAX_EAGER_LENGTH = 300_000;

/** A rename can change hundreds of chats at once, and reading them all in one go would hold up the host. */
const FOLLOWED_AT_A_TIME = 4;

export interface LoadedTests {
  file: ChatFile;
  /** The item of each test, by the test's name. */
  items: Map<string, vscode.TestItem>;
}

/** The items of the Testing view: files, then their cases, then each case's variants. */
export class TestTree {
  private isWatching = false;
  private readonly inQueue = pLimit(FOLLOWED_AT_A_TIME);
  /** For each chat's address, the real paths of the files that it shares. */
  private readonly dependencies = new Map<string, readonly string[]>();
  /** The address of each chat that asks no question, by its real path. It is no test if another chat extends it. */
  private readonly possibleBases = new Map<string, string>();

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
    for (const uri of known) await this.followOne({ uri, isClosed: !documentIfOpen(uri) });
    for (const uri of found) if (!this.controller.items.get(uri.toString())) await this.refresh(uri);
  }

  /** Brings a chat's items up to date, and those of the chats that extend it. */
  async follow(document: Pick<vscode.TextDocument, 'uri' | 'isClosed'>): Promise<void> {
    await this.inQueue(() => this.followOne(document));
    const file = realPathOf(document.uri);
    const users = [...this.dependencies].filter(([, files]) => files.includes(file));
    for (const [id] of users) await this.refresh(vscode.Uri.parse(id));
  }

  /** Reads a file's tests as they are now, unsaved changes included. A broken file gives what is wrong with it. */
  async load(item: vscode.TestItem, { mayAsk = false } = {}): Promise<LoadedTests | vscode.TestMessage> {
    const uri = item.uri!;
    let source;
    try {
      source = documentIfOpen(uri) ?? { uri, text: await readTextFile(uri.fsPath) };
    } catch (error) {
      return new vscode.TestMessage(vscode.l10n.t('Cannot read {0}: {1}.', fileNameOf(uri), whyUnreadable(error)));
    }
    return this.testsIn(item, await loadChat(this.services, source, { mayAsk }));
  }

  private testsIn(item: vscode.TestItem, loaded: LoadedChat): LoadedTests | vscode.TestMessage {
    const fault = faultIn(loaded, whyNotTestable);
    if (!fault) return { file: joinedFile(loaded), items: this.fill(item, loaded) };
    // The items stay as they were, so that gutter icons do not flicker while the user types.
    const location = new vscode.Location(fault.uri ?? item.uri!, fault.position);
    return Object.assign(new vscode.TestMessage(fault.message), { location });
  }

  private async followOne({ uri, isClosed }: Pick<vscode.TextDocument, 'uri' | 'isClosed'>): Promise<void> {
    if (isClosed && !vscode.workspace.getWorkspaceFolder(uri)) this.remove(uri);
    else await this.refresh(uri);
  }

  private remove(uri: vscode.Uri): void {
    this.controller.items.delete(uri.toString());
    this.dependencies.delete(uri.toString());
  }

  private watch(): void {
    this.isWatching = true;
    const { workspace } = vscode;
    const watcher = workspace.createFileSystemWatcher(PATTERN);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
      on((uri) => uri.path.includes('/node_modules/') || this.follow({ uri, isClosed: false }));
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
    const text = documentIfOpen(uri)?.getText() ?? (await readTextFile(uri.fsPath).catch(() => ''));
    if (!MAY_HAVE_TESTS.test(text)) return this.remove(uri);
    const [source, maxLength] = [documentIfOpen(uri) ?? { uri, text }, MAX_EAGER_LENGTH];
    const tried = text.length > maxLength ? undefined : await loadChat(this.services, source, { maxLength });
    this.dependencies.set(id, tried?.dependencies ?? []);
    const loaded = tried?.problems.some(({ kind }) => kind === 'unreadable') ? undefined : tried;
    for (const file of tried?.dependencies ?? [])
      if (this.possibleBases.has(file)) items.delete(this.possibleBases.get(file)!);
    this.possibleBases.delete(realPathOf(uri));
    if (loaded && !this.isTestFile(uri, loaded)) return items.delete(id);
    const item = items.get(id) ?? this.controller.createTestItem(id, fileNameOf(uri), uri);
    item.label = withoutIcons(chatNameOf(uri));
    if (!isScratch(uri)) item.description = vscode.workspace.asRelativePath(uri).slice(0, -fileNameOf(uri).length - 1);
    item.canResolveChildren = !loaded;
    items.add(item);
    if (loaded) this.testsIn(item, loaded);
  }

  /** As on the command line, a file that cannot be read is listed, so that it fails. */
  private isTestFile(uri: vscode.Uri, { chat, own, problems }: LoadedChat): boolean {
    if (own.json.problems.length + problems.length > 0) return true;
    if (!TEST_KEYS.some((key) => chat.root.has(key))) return false;
    if (hasQuestion(chat)) return true;
    const file = realPathOf(uri);
    this.possibleBases.set(file, uri.toString());
    return ![...this.dependencies.values()].some((files) => files.includes(file));
  }

  private fill(fileItem: vscode.TestItem, loaded: LoadedChat): LoadedTests['items'] {
    const {
      chat,
      own: { json },
    } = loaded;
    const positionAt = positionsIn(json.text);
    const rangeAt = (path: Path): vscode.Range => {
      const { line, column } = positionAt(keyRangeOf(json, ownPathOf(loaded, path)).start);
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
    fileItem.range = rangeAt([TEST_KEYS.find((key) => chat.root.has(key)) ?? 'expect']);
    for (const [parent, ones] of children) parent.children.replace([...ones.values()]);
    return items;
  }
}
