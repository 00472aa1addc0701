import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { readTextFile } from '../../files/text-file';
import { CHAT_LANGUAGE, chatFileOf, isSavedCopy, renamedUri, tryToOpen } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import { editChat, type ChatEdit } from '../edit';
import { notify } from '../notify';
import type { Services } from '../services';
import type { ActiveRun } from './types';
import { markMidTurn } from './undo';

const POLL_MS = 50;
/** How long the editor gets to finish a rename, or to reload a file that changed on disk. */
const SETTLE_MS = 3000;

/** The file that a run writes to, whatever the user does to it meanwhile. */
export class RunFile {
  private lastValidText: string;
  private lastWrite: { document: vscode.TextDocument; version: number } | undefined;
  private messagesWritten = 0;
  private writing: Promise<unknown> = Promise.resolve();
  private renaming: { from: vscode.Uri; deadline: number } | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly services: Services,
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
      vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
        if (document === this.document && reason === vscode.TextDocumentChangeReason.Undo) this.stopIfUndone();
      }),
      vscode.workspace.onDidSaveTextDocument((saved) => this.followSaveAs(saved)),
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
      if (document.isClosed || document !== this.document) continue;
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
    if (lastWrite?.document === document && lastWrite.version === version) markMidTurn(this.services.context, document);
    if (!(await editChat(document, edit))) return 'refused';
    if (document.version !== version) this.lastWrite = { document, version: document.version };
    const { json, chat } = chatFileOf(document);
    if (json.problems.length === 0) [this.lastValidText, this.messagesWritten] = [json.text, chat.messages.length];
    return document.isUntitled || (await save(document)) ? 'saved' : 'unsaved';
  }

  /** What the run would add next answers a message that is no longer there. */
  private stopIfUndone(): void {
    const { json, chat } = chatFileOf(this.document);
    const isUndone = json.problems.length === 0 && chat.messages.length < this.messagesWritten;
    if (isUndone) this.services.runs.stop(this.run.state.uri);
  }

  /** Gets hold of the file's present document and text. */
  async catchUp(): Promise<void> {
    while (this.isRenaming) await sleep(POLL_MS);
    const { uri } = this.run.state;
    if (this.document.isClosed || this.document.uri.toString() !== uri.toString()) {
      const reopened = uri.scheme === 'untitled' ? undefined : await tryToOpen(uri);
      if (!reopened) return this.moveToCopy();
      this.document = reopened;
    }
    // Editing a document that is about to be reloaded would put it in conflict with the disk.
    const deadline = Date.now() + SETTLE_MS;
    while (Date.now() < deadline && (await isBehindDisk(this.document, this.lastValidText))) await sleep(POLL_MS);
  }

  private async waitForTyping(): Promise<void> {
    const { document, run } = this;
    const { version } = document;
    run.state.waiting = vscode.l10n.t('Waiting until the file is valid JSON again.');
    run.announce();
    const isSame = (): boolean => document.version === version && !document.isClosed && document === this.document;
    while (isSame() && !run.signal.aborted) await sleep(POLL_MS);
  }

  private followSaveAs(saved: vscode.TextDocument): void {
    // A file with the same text that has a run of its own is another chat, and not this one under a new name.
    if (isSavedCopy(saved, this.document) && !this.services.runs.stateOf(saved.uri)?.running) this.moveTo(saved);
  }

  /** The file is gone, read-only, or was left broken, and a reply or a result must still go somewhere. */
  private async moveToCopy(): Promise<void> {
    const name = chatNameOf(this.run.state.uri);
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

/** `save` gives false if a key was pressed meanwhile, although the text up to then is on disk. The event tells. */
async function save(document: vscode.TextDocument): Promise<boolean> {
  let isWritten = false;
  const listener = vscode.workspace.onDidSaveTextDocument((saved) => (isWritten ||= saved === document));
  try {
    return (await document.save()) || isWritten;
  } finally {
    listener.dispose();
  }
}

/** A save that a keystroke overtook leaves the document seeming clean, but the disk then holds the text that is `known`. */
async function isBehindDisk(document: vscode.TextDocument, known: string): Promise<boolean> {
  if (document.isDirty || document.uri.scheme !== 'file') return false;
  const onDisk = await readTextFile(document.uri.fsPath).catch(() => undefined);
  // The editor drops a byte-order mark and evens out line ends.
  const plain = (text: string): string => text.replace(/^\uFEFF|\r/g, '');
  return onDisk !== undefined && ![known, document.getText()].map(plain).includes(plain(onDisk));
}
