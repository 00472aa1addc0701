import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { readTextFile } from '../../json/text-file';
import { CHAT_LANGUAGE, chatFileOf, fileNameOf, isChatDocument, renamedUri, tryToOpen } from '../chat-document';
import { editChat, type ChatEdit } from '../edit';
import { notify } from '../notify';
import type { ActiveRun } from './types';
import { markMidTurn } from './undo';

const POLL_MS = 50;
/** How long the editor gets to finish a rename, or to reload a file that changed on disk. */
const SETTLE_MS = 3000;

/** The file that a run writes to, whatever the user does to it meanwhile. */
export class RunFile {
  private lastValidText: string;
  private lastWrite: { document: vscode.TextDocument; version: number } | undefined;
  private writing: Promise<unknown> = Promise.resolve();
  private renaming: { from: vscode.Uri; deadline: number } | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    public document: vscode.TextDocument,
    private readonly run: ActiveRun,
  ) {
    this.lastValidText = document.getText();
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onWillRenameFiles((rename) => {
        if (!renamedUri(run.state.uri, rename)) return;
        this.renaming = { from: run.state.uri, deadline: Date.now() + SETTLE_MS };
        rename.waitUntil(this.writing);
      }),
      vscode.workspace.onDidCloseTextDocument((closed) => {
        if (closed === this.document && closed.isUntitled && closed.isClosed) this.followSaveAs();
      }),
    );
  }

  /** Makes the edit and saves. The edit is never dropped, so false only means that the save failed. */
  async write(edit: ChatEdit): Promise<boolean> {
    for (;;) {
      await this.catchUp();
      if (this.isRenaming) continue;
      const { document } = this;
      const attempt = this.tryToWrite(edit);
      this.writing = attempt;
      const result = await attempt;
      if (result !== 'refused') return result === 'saved';
      if (document.isClosed) continue;
      const isHalfTyped = chatFileOf(document).json.problems.length > 0;
      if (isHalfTyped && !this.run.signal.aborted) await this.waitForTyping();
      else await this.moveToCopy();
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get isRenaming(): boolean {
    return this.renaming?.from === this.run.state.uri && Date.now() < this.renaming.deadline;
  }

  private async tryToWrite(edit: ChatEdit): Promise<'saved' | 'unsaved' | 'refused'> {
    const { document, lastWrite } = this;
    const { version } = document;
    if (lastWrite?.document === document && lastWrite.version === version) markMidTurn(this.context, document);
    if (!(await editChat(document, edit))) return 'refused';
    if (document.version !== version) this.lastWrite = { document, version: document.version };
    if (chatFileOf(document).json.problems.length === 0) this.lastValidText = document.getText();
    return document.isUntitled || (await document.save()) ? 'saved' : 'unsaved';
  }

  /** Gets hold of the file's present document and text. */
  private async catchUp(): Promise<void> {
    while (this.isRenaming) await sleep(POLL_MS);
    const { uri } = this.run.state;
    if (this.document.isClosed || this.document.uri.toString() !== uri.toString()) {
      const reopened = uri.scheme === 'untitled' ? undefined : await tryToOpen(uri);
      if (!reopened) return this.moveToCopy();
      this.document = reopened;
    }
    // Editing a document that is about to be reloaded would put it in conflict with the disk.
    const deadline = Date.now() + SETTLE_MS;
    while (Date.now() < deadline && (await isBehindDisk(this.document))) await sleep(POLL_MS);
  }

  private async waitForTyping(): Promise<void> {
    const { document, run } = this;
    const { version } = document;
    run.state.waiting = vscode.l10n.t('Waiting until the file is valid JSON again.');
    run.announce();
    const isSame = (): boolean => document.version === version && !document.isClosed;
    while (isSame() && !run.signal.aborted) await sleep(POLL_MS);
  }

  /** No event says where an untitled file was saved, but the saved one is open by the time that it closes. */
  private followSaveAs(): void {
    const text = this.document.getText().trim();
    const saved = vscode.workspace.textDocuments.findLast(
      (each) => !each.isUntitled && isChatDocument(each) && each.getText().trim() === text,
    );
    if (saved) this.moveTo(saved);
  }

  /** The file is gone, read-only, or was left broken, and a reply or a result must still go somewhere. */
  private async moveToCopy(): Promise<void> {
    const name = fileNameOf(this.run.state.uri);
    const copy = await vscode.workspace.openTextDocument({ language: CHAT_LANGUAGE, content: this.lastValidText });
    this.moveTo(copy);
    await vscode.window.showTextDocument(copy, { preview: false, preserveFocus: true });
    const message = vscode.l10n.t('The run could not write to {0}, so its work is in this unsaved copy.', name);
    this.run.state.notes.push(message);
    void notify('Warning', message);
  }

  private moveTo(document: vscode.TextDocument): void {
    this.document = document;
    this.run.state.uri = document.uri;
    this.run.announce();
  }
}

async function isBehindDisk(document: vscode.TextDocument): Promise<boolean> {
  if (document.isDirty || document.uri.scheme !== 'file') return false;
  const onDisk = await readTextFile(document.uri.fsPath).catch(() => undefined);
  // The editor drops a byte-order mark and evens out line ends.
  const plain = (text: string): string => text.replace(/^\uFEFF|\r/g, '');
  return onDisk !== undefined && plain(onDisk) !== plain(document.getText());
}
