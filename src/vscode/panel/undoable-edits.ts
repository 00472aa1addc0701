import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { inSteps } from '../../chat/edit';
import type { LoadedChat } from '../../chat/loaded';
import type { PanelNotice } from '../../view/protocol';
import { analysisOf } from '../analysis/analysis';
import { faultIn, loadChat } from '../analysis/load';
import { renamedUri } from '../chat-document';
import { editAndSave, type ChatEdit } from '../edit';
import type { Rename } from '../moves/announce';
import type { FollowedFile } from '../pages/followed-file';
import type { Services } from '../services';

/** What an edit did, and the chat's text on either side of it. */
interface Offer {
  summary: string;
  before: string;
  after: string;
}

/** The offers of Undo by chat, oldest first. They are the panel's, so that one is still there when its chat shows again. */
export type UndoOffers = Map<string, Offer>;

/** Each holds two whole texts. */
const MAX_OFFERS = 10;

export function moveOffers(offers: UndoOffers, rename: Rename): void {
  for (const [uri, offer] of [...offers]) {
    const moved = renamedUri(vscode.Uri.parse(uri), { files: [rename] });
    if (moved && offers.delete(uri)) offers.set(moved.toString(), offer);
  }
}

/** Edits the panel's chat. The chat may have no text editor to press Undo in, so the panel's notice gets an Undo button. */
export class UndoableEdits {
  private showsError = false;
  /** Each edit waits for the last to be saved. Otherwise it would take the file for one with unsaved work, and not save it. */
  private readonly oneAtATime = pLimit(1);
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly offers: UndoOffers,
    private readonly showNotice: (notice: PanelNotice | null) => void,
  ) {
    // An error is about the chat as it was, and the user has probably just mended it.
    const dropIfOutdated = (): unknown =>
      (this.showsError || (offers.has(this.key) && !this.offer)) && this.clearNotice();
    this.listener = vscode.Disposable.from(
      followed.onDidChange(dropIfOutdated),
      analysisOf(services).onDidRevise((document) => document === followed.document && dropIfOutdated()),
    );
  }

  showError(text: string): void {
    this.offers.delete(this.key);
    this.showsError = true;
    this.showNotice({ kind: 'error', text, canUndo: false });
  }

  clearNotice(): void {
    this.offers.delete(this.key);
    this.showsError = false;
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
  offerUndo(before: string, summary: string): void {
    const after = this.followed.document.getText();
    if (before === after) return;
    this.offers.delete(this.key);
    this.offers.set(this.key, { summary, before, after });
    if (this.offers.size > MAX_OFFERS) this.offers.delete(this.offers.keys().next().value!);
    this.showOffer();
  }

  showOffer(): void {
    const { offer } = this;
    if (!offer) return;
    this.showsError = false;
    this.showNotice({ kind: 'info', text: offer.summary, canUndo: true });
  }

  /** Restores the whole earlier text, which also drops anything typed during a retry. So it offers an Undo of its own. */
  async undo(): Promise<void> {
    const { offer } = this;
    if (!offer) return;
    const restore: ChatEdit = ({ json }) => [{ start: 0, end: json.text.length, text: offer.before }];
    await this.apply((file) => inSteps(file, [restore]), vscode.l10n.t('Restored.'));
  }

  dispose(): void {
    this.listener.dispose();
  }

  private get key(): string {
    return this.followed.uri.toString();
  }

  /** The chat's offer, if it is still as that edit left it. */
  private get offer(): Offer | undefined {
    const offer = this.offers.get(this.key);
    return offer && offer.after === this.followed.document.getText() ? offer : undefined;
  }
}
