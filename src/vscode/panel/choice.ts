import * as vscode from 'vscode';
import { fileNameOf, isChatDocument, renamedUri, tryToOpen } from '../chat-document';
import { isScratch } from '../files/chat-names';
import { freeName } from '../files/free-name';
import { writeFile } from '../files/write-file';
import type { Rename } from '../moves/announce';
import { FollowedFile } from '../pages/followed-file';
import type { Services } from '../services';
import { pickRecentChat } from './recent';
import { Scratches } from './scratch';

const MAX_RECENT = 20;
const STATE_KEY = 'panel';

/** Kept across reloads. */
interface ChoiceState {
  /** The latest first, and the first is on show. */
  recent: string[];
  /** `followed`: it is the editor's, and goes when its tab does. `chosen`: it stays until another chat's editor is. */
  hold: 'followed' | 'chosen' | 'pinned';
  /**
   * The editor that was active last. Its getting the focus again does not replace a chat that the user has chosen
   * since.
   */
  lastEditor?: string;
}

/** Decides which chat the panel shows. */
export class Choice {
  followed: FollowedFile | undefined;
  readonly scratches: Scratches;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private state: ChoiceState;
  /** Opening a file takes time, so choices wait for each other. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Services) {
    const { context } = services;
    this.scratches = new Scratches(services);
    this.state = context.workspaceState.get(STATE_KEY, { recent: [], hold: 'followed' });
    const reconsider = (): void => void this.inTurn(() => this.reconsider());
    context.subscriptions.push(
      this.changed,
      { dispose: () => this.followed?.dispose() },
      vscode.window.onDidChangeActiveTextEditor(reconsider),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && reconsider()),
    );
    reconsider();
  }

  get isPinned(): boolean {
    return this.state.hold === 'pinned';
  }

  togglePin(): void {
    const isInEditor = this.followed && hasTab(this.followed.uri);
    this.save({ hold: this.isPinned ? (isInEditor ? 'followed' : 'chosen') : 'pinned' });
    this.changed.fire();
    if (!this.isPinned) void this.followActiveEditor();
  }

  followActiveEditor(): Promise<void> {
    return this.inTurn(() => {
      this.save({ lastEditor: undefined });
      return this.reconsider();
    });
  }

  choose(uri: vscode.Uri): Promise<void> {
    return this.inTurn(async () =>
      this.show(await vscode.workspace.openTextDocument(uri), this.isPinned ? 'pinned' : 'chosen'),
    );
  }

  async startScratch(): Promise<void> {
    await this.choose(await this.inTurn(() => this.scratches.empty()));
  }

  async pickRecent(): Promise<boolean> {
    const uri = await pickRecentChat(this.state.recent, this.scratches);
    if (uri) await this.choose(uri);
    return uri !== undefined;
  }

  async saveScratch(): Promise<boolean> {
    const document = await this.inTurn(() => Promise.resolve(this.followed?.document));
    if (!document || !isScratch(document.uri)) return false;
    if (this.services.runs.stateOf(document.uri)?.running) {
      void vscode.window.showInformationMessage(
        vscode.l10n.t('Wait for the answer, or stop it, and then save the chat.'),
      );
      return false;
    }
    const uri = await this.scratches.saveAs(document);
    if (uri) await this.openAndChoose(uri);
    return uri !== undefined;
  }

  /** A fork lies beside its file, so that relative paths hold in it too. */
  async fork(from: vscode.Uri, text: string): Promise<void> {
    if (from.scheme === 'untitled') return this.choose(await this.scratches.createFrom(from, text));
    const stem = fileNameOf(from).replace(/(-fork(-\d+)?)?(\.chat)?\.json$/, '');
    const uri = await freeName(vscode.Uri.joinPath(from, '..'), `${stem}-fork`);
    await writeFile(uri, text);
    await (isScratch(uri) ? this.choose(uri) : this.openAndChoose(uri));
  }

  /** Keeps the recent chats in reach under their new names. */
  followMove(rename: Rename): void {
    const moved = (uri: string): string => renamedUri(vscode.Uri.parse(uri), { files: [rename] })?.toString() ?? uri;
    this.save({ recent: [...new Set(this.state.recent.map(moved))] });
  }

  private async openAndChoose(uri: vscode.Uri): Promise<void> {
    await this.choose(uri);
    await vscode.window.showTextDocument(uri, { preview: false, preserveFocus: true });
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch((error: Error) => this.services.log.error(error));
    return result;
  }

  private async reconsider(): Promise<void> {
    const active = vscode.window.activeTextEditor?.document;
    const isNewEditor = active && active.uri.toString() !== this.state.lastEditor;
    if (active) this.save({ lastEditor: active.uri.toString() });
    if (isNewEditor && isChat(active) && !this.isPinned) return this.show(active, 'followed');
    const [last] = this.state.recent;
    const current = this.followed?.document ?? (last ? await tryToOpen(vscode.Uri.parse(last)) : undefined);
    if (current && this.shouldStay(current.uri)) return this.show(current, this.state.hold);
    await this.fallBack();
  }

  private shouldStay(uri: vscode.Uri): boolean {
    return this.state.hold !== 'followed' || hasTab(uri) || this.services.runs.stateOf(uri)?.running === true;
  }

  private async fallBack(gone?: vscode.TextDocument): Promise<void> {
    const visible = vscode.window.visibleTextEditors.find(({ document }) => document !== gone && isChat(document));
    if (visible && hasTab(visible.document.uri)) return this.show(visible.document, 'followed');
    const last = this.state.recent.map((uri) => vscode.Uri.parse(uri)).find((uri) => isScratch(uri));
    const scratch = last && last.toString() !== gone?.uri.toString() ? await tryToOpen(last) : undefined;
    this.show(scratch ?? (await vscode.workspace.openTextDocument(await this.scratches.empty())), 'chosen');
  }

  private show(document: vscode.TextDocument, hold: ChoiceState['hold']): void {
    const isSame = document === this.followed?.document;
    if (isSame && hold === this.state.hold) return;
    if (!isSame) {
      this.followed?.dispose();
      const followed = (this.followed = new FollowedFile(document));
      followed.onDidReplace(() => this.remember(this.state.hold));
      followed.onDidLose(() => this.inTurn(async () => followed === this.followed && this.fallBack(followed.document)));
    }
    this.remember(hold);
  }

  private remember(hold: ChoiceState['hold']): void {
    const { uri } = this.followed!;
    this.save({ hold, recent: [...new Set([uri.toString(), ...this.state.recent])].slice(0, MAX_RECENT) });
    void vscode.commands.executeCommand('setContext', 'chatfile.panelHasScratch', isScratch(uri));
    this.changed.fire();
  }

  private save(changes: Partial<ChoiceState>): void {
    this.state = { ...this.state, ...changes };
    void this.services.context.workspaceState.update(STATE_KEY, this.state);
  }
}

/** The old side of a diff is a chat too, but cannot be written to. */
function isChat(document: vscode.TextDocument): boolean {
  return (
    isChatDocument(document) &&
    (document.isUntitled || vscode.workspace.fs.isWritableFileSystem(document.uri.scheme) === true)
  );
}

function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all.some(({ tabs }) =>
    tabs.some(({ input }) => {
      const shown =
        input instanceof vscode.TabInputText ? input.uri : input instanceof vscode.TabInputTextDiff && input.modified;
      return String(shown) === uri.toString();
    }),
  );
}
