import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { inSteps } from '../../chat/edit';
import type { LoadedChat } from '../../chat/loaded';
import type { PanelNotice } from '../../view/protocol';
import { faultIn, loadChat } from '../analysis/load';
import { editAndSave, type ChatEdit } from '../edit';
import type { FollowedFile } from '../pages/followed-file';
import type { Services } from '../services';

/** Changes the panel's file. It may have no editor to press Undo in, so what overwrites something offers its own. */
export class Changer {
  private undoable: { before: string; version: number } | undefined;
  /** An edit that is still being saved would look to the next like the user's unsaved work. */
  private readonly oneAtATime = pLimit(1);
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly notify: (notice: PanelNotice | null) => void,
  ) {
    this.listener = followed.onDidChange(() => {
      if (this.undoable && this.undoable.version !== followed.document.version) this.clearNotice();
    });
  }

  complain(text: string): void {
    this.undoable = undefined;
    this.notify({ kind: 'error', text, canUndo: false });
  }

  clearNotice(): void {
    this.undoable = undefined;
    this.notify(null);
  }

  /** The chat, if it can take an edit. If it cannot, the user is told why. */
  async load(): Promise<LoadedChat | undefined> {
    const loaded = await loadChat(this.services, this.followed.document, { mayAsk: true });
    const fault = faultIn(loaded);
    if (fault) this.complain(fault.message);
    return fault ? undefined : loaded;
  }

  /** `done` says what happened, beside the Undo button. */
  apply(edit: ChatEdit, done?: string): Promise<boolean> {
    return this.oneAtATime(() => this.applyNow(edit, done));
  }

  private async applyNow(edit: ChatEdit, done: string | undefined): Promise<boolean> {
    if (!(await this.load())) return false;
    const { document } = this.followed;
    const before = document.getText();
    if (!(await editAndSave(document, edit))) {
      this.complain(vscode.l10n.t('The file could not be changed. It may be read-only.'));
      return false;
    }
    if (done) this.offerUndo(before, done);
    else this.clearNotice();
    return true;
  }

  /** The offer lapses at the next change, so that taking it never discards anything newer. */
  offerUndo(before: string, text: string): void {
    const { document } = this.followed;
    if (before === document.getText()) return;
    this.undoable = { before, version: document.version };
    this.notify({ kind: 'info', text, canUndo: true });
  }

  /** It can be undone in turn, since it also takes back whatever else was changed while a retry ran. */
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
