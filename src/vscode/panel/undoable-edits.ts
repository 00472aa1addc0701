import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { inSteps } from '../../chat/edit';
import type { LoadedChat } from '../../chat/loaded';
import type { PanelNotice } from '../../view/protocol';
import { faultIn, loadChat } from '../analysis/load';
import { editAndSave, type ChatEdit } from '../edit';
import type { FollowedFile } from '../pages/followed-file';
import type { Services } from '../services';

/** Edits the panel's chat. The chat may have no text editor to press Undo in, so the panel's notice gets an Undo button. */
export class UndoableEdits {
  private undoable: { before: string; version: number } | undefined;
  /** Each edit waits for the last to be saved. Otherwise it would take the file for one with unsaved work, and not save it. */
  private readonly oneAtATime = pLimit(1);
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly showNotice: (notice: PanelNotice | null) => void,
  ) {
    this.listener = followed.onDidChange(() => {
      if (this.undoable && this.undoable.version !== followed.document.version) this.clearNotice();
    });
  }

  showError(text: string): void {
    this.undoable = undefined;
    this.showNotice({ kind: 'error', text, canUndo: false });
  }

  clearNotice(): void {
    this.undoable = undefined;
    this.showNotice(null);
  }

  /** Gives the chat, or tells the user why it cannot be edited. */
  async load(): Promise<LoadedChat | undefined> {
    const loaded = await loadChat(this.services, this.followed.document, { mayAsk: true });
    const fault = faultIn(loaded);
    if (fault) this.showError(fault.message);
    return fault ? undefined : loaded;
  }

  /** With a `summary` of what the edit did, a notice shows that and offers Undo. */
  apply(edit: ChatEdit, summary?: string): Promise<boolean> {
    return this.oneAtATime(() => this.applyNow(edit, summary));
  }

  private async applyNow(edit: ChatEdit, summary: string | undefined): Promise<boolean> {
    if (!(await this.load())) return false;
    const { document } = this.followed;
    const before = document.getText();
    if (!(await editAndSave(document, edit))) {
      this.showError(vscode.l10n.t('The file could not be changed. It may be read-only.'));
      return false;
    }
    if (summary) this.offerUndo(before, summary);
    else this.clearNotice();
    return true;
  }

  /** The button goes at the file's next change, so that it never discards newer work. */
  offerUndo(before: string, text: string): void {
    const { document } = this.followed;
    if (before === document.getText()) return;
    this.undoable = { before, version: document.version };
    this.showNotice({ kind: 'info', text, canUndo: true });
  }

  /** Restores the whole earlier text, which also drops anything typed during a retry. So it offers an Undo of its own. */
  async undo(): Promise<void> {
    const { undoable } = this;
    if (undoable?.version !== this.followed.document.version) return;
    const restore: ChatEdit = ({ json }) => [{ start: 0, end: json.text.length, text: undoable.before }];
    await this.apply((file) => inSteps(file, [restore]), vscode.l10n.t('Restored.'));
  }

  dispose(): void {
    this.listener.dispose();
  }
}
