import * as vscode from 'vscode';
import { joinedFile } from '../../chat/joined';
import { rawMessages } from '../../chat/read';
import { applyEdits } from '../../json/edit';
import { fromPointer, toPointer } from '../../json/path';
import * as changes from '../../view/changes';
import { followForm, saveForm, type FormResult } from '../../view/form';
import { messageAt } from '../../view/layout';
import type { Change, ConversationIntent, Decision, EditForm, SaveForm, ToPanel } from '../../view/protocol';
import { setCitations, setToolChoice } from '../../view/settings';
import { sharedAt } from '../../view/shared';
import { analysisOf } from '../analysis/analysis';
import { editOwn } from '../analysis/load';
import { chatFileOf } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import { addCitations } from '../claims/add-citations';
import type { ChatEdit } from '../edit';
import type { FollowedFile } from '../pages/followed-file';
import type { StartOptions } from '../run/types';
import type { Services } from '../services';
import { readDecision } from './calls';
import { mayKeepAsMock, mayRetryFrom } from './confirm';
import { UndoableEdits, type UndoOffers } from './undoable-edits';

interface Surroundings {
  post: (message: ToPanel) => void;
  undoOffers: UndoOffers;
  /** A form for the value that the page shows at this pointer. */
  formAt: (pointer: string) => Promise<EditForm | undefined>;
  isStepMode: () => boolean;
  isInSight: () => boolean;
  fork: (text: string) => Promise<void>;
}

/** What the user does to one chat from the panel. */
export class Conversation {
  private readonly edits: UndoableEdits;
  private readonly savingForms = new Set<string>();

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly around: Surroundings,
  ) {
    this.edits = new UndoableEdits(services, followed, around.undoOffers, (notice) =>
      around.post({ type: 'notice', notice }),
    );
  }

  receive(intent: ConversationIntent): unknown {
    switch (intent.type) {
      case 'send':
        return this.send(intent.text);
      case 'run':
        return this.rerun({});
      case 'step':
        return this.run({ step: true });
      case 'stop':
        return this.services.runs.stop(this.followed.uri);
      case 'decide':
        return this.decide(intent.question, intent.decision);
      case 'change':
        return this.change(intent.change, intent.version);
      case 'save-form':
        return this.saveFormOnce(intent);
      case 'set-tool-choice':
        return this.edits.apply((file) => setToolChoice(file, intent.value));
      case 'set-citations':
        return this.edits.apply((file) => setCitations(file, intent.value));
      case 'undo':
        return this.edits.undo();
      case 'dismiss':
        return this.edits.clearNotice();
    }
  }

  showUndoOffer(): void {
    this.edits.showOffer();
  }

  addCitations(pointer: string): Promise<void> {
    return addCitations(this.services, this.followed.document, pointer, (edit, done) => this.edits.apply(edit, done));
  }

  dispose(): void {
    this.edits.dispose();
  }

  private send(text: string): Promise<void> {
    const uri = this.followed.uri.toString();
    const opening: ChatEdit = (file) => changes.appendUserMessage(file, text);
    return this.run({ opening }, () => this.around.post({ type: 'sent', uri, text }));
  }

  /** `onOpened` is called as the opening edit goes into the file. The run never drops an edit that it has asked for. */
  private async run({ step, opening, replacing }: StartOptions, onOpened?: () => void): Promise<void> {
    const { runs } = this.services;
    const { document } = this.followed;
    if (!(await this.edits.load())) return;
    this.edits.clearNotice();
    // The panel already shows that a run is under way, so a second press of Enter needs no message.
    if (runs.stateOf(document.uri)?.running) return;
    const ending = runs.start(document, {
      step,
      replacing,
      quiet: true,
      review: this.around.isStepMode(),
      opening:
        opening &&
        ((file) => {
          const edits = opening(file);
          onOpened?.();
          onOpened = undefined;
          return edits;
        }),
      onQuestion: ({ uri }) =>
        this.announceIfAway(vscode.l10n.t('A call in {0} is waiting for you.', chatNameOf(uri)), uri),
    });
    const state = runs.stateOf(document.uri)!;
    const outcome = await ending;
    if (outcome.status !== 'failed') return;
    const message =
      outcome.failure.kind === 'stopped'
        ? `${chatNameOf(state.uri)}: ${outcome.failure.message}`
        : vscode.l10n.t('The run of {0} failed.', chatNameOf(state.uri));
    this.announceIfAway(message, state.uri);
  }

  private announceIfAway(message: string, uri: vscode.Uri): void {
    if (this.around.isInSight()) return;
    void this.services.runs.notices.show(uri, 'Warning', message, [vscode.l10n.t('Show'), 'chatfile.openChat', uri]);
  }

  /** For a run that may overwrite something. */
  private async rerun(options: StartOptions, onOpened?: () => void): Promise<void> {
    const before = this.followed.document.getText();
    const awaitsReplacement = (): boolean => Boolean(this.services.runs.stateOf(this.followed.uri)?.replacing);
    const isRetry = options.replacing ? options.replacing.length > 0 : awaitsReplacement();
    await this.run(options, onOpened);
    const isReplaced = isRetry && !awaitsReplacement();
    if (isReplaced) this.edits.offerUndo(before, vscode.l10n.t('The earlier reply was replaced.'));
    else if (options.opening) this.edits.offerUndo(before, vscode.l10n.t('Saved.'));
  }

  private async decide(id: string, typed: Decision): Promise<void> {
    const state = this.services.runs.stateOf(this.followed.uri);
    const question = state?.question;
    if (question?.id !== id) return;
    const decision = await readDecision(typed, question);
    // It may have been answered or stopped while the arguments were checked.
    if (state!.question !== question) return;
    if (!decision.ok) return this.around.post({ type: 'rejected', id, reason: decision.message });
    this.edits.clearNotice();
    question.answer(decision.value);
    this.around.post({ type: 'taken', id });
  }

  private async change({ action, pointer }: Change, version: number): Promise<unknown> {
    const file = await this.edits.load();
    if (!file) return;
    // A message more or fewer, here or in a base, would make the pointer lead to another turn.
    if (version !== analysisOf(this.services).stampOf(this.followed.document)) {
      return this.edits.showError(changedJustThen());
    }
    const path = fromPointer(pointer);
    const message = messageAt(file.chat, path);
    // The pointer means something only in this version, so an edit that a keystroke overtakes is dropped.
    const apply = (edit: ChatEdit, done: string): unknown =>
      this.edits.apply((now) => (now === file.own ? editOwn(file, edit)(now) : []), done);
    if (pointer === '') return this.openForm(pointer);
    // The page offers none of these for a shared value, but a file may have changed on disk without the editor's notice.
    const shared = sharedAt(file, message && action === 'edit' ? [...path, 'content'] : path);
    if (shared && action !== 'keep-as-mock') {
      return this.edits.showError(vscode.l10n.t('Shared from {0}. Open that file to change it.', shared.file));
    }
    if (action === 'edit') return this.openForm(pointer);
    if (!message) return apply((now) => changes.deleteDocument(now, path), vscode.l10n.t('The document was removed.'));
    switch (action) {
      case 'delete':
        return apply((now) => changes.deleteTurn(now, message), vscode.l10n.t('The turn was deleted.'));
      case 'retry':
        if (!(await mayRetryFrom(file.chat, message))) return;
        return this.rerun({ replacing: rawMessages(file.chat).slice(message.index) });
      case 'fork':
        return this.around.fork(applyEdits(file.own.json.text, changes.cutAfter(joinedFile(file), message)));
      case 'keep-as-mock': {
        const call = message.calls.find((each) => toPointer(each.path) === pointer)!;
        if (!(await mayKeepAsMock(file.chat, call))) return;
        if (chatFileOf(this.followed.document) !== file.own) return this.edits.showError(changedJustThen());
        return apply(
          (now) => changes.keepAsMock(now, call),
          vscode.l10n.t('{0} is now answered by a mock.', call.name),
        );
      }
    }
  }

  private async openForm(pointer: string): Promise<void> {
    const form = await this.around.formAt(pointer);
    if (form) this.around.post({ type: 'open-form', form });
  }

  /** A second press while the first is being saved would add a new system prompt twice. */
  private async saveFormOnce(intent: SaveForm): Promise<void> {
    const { id } = intent.form;
    if (this.savingForms.has(id)) return;
    this.savingForms.add(id);
    await this.saveForm(intent).finally(() => this.savingForms.delete(id));
  }

  private async saveForm({ form, texts, resend }: SaveForm): Promise<void> {
    const { id } = form;
    const loaded = await this.edits.load();
    if (!loaded) return;
    let result = saveForm(joinedFile(loaded), form, texts);
    const answer = (): void =>
      this.around.post(result.ok ? { type: 'taken', id } : { type: 'rejected', id, reason: describeFault(result) });
    if (!result.ok) return answer();
    const edit = editOwn(loaded, (now) => {
      result = saveForm(now, form, texts);
      return result.ok ? result.value : [];
    });
    if (resend) {
      const question = loaded.chat.messages[followForm(loaded.chat, form).anchor!.index]!;
      await this.rerun({ opening: edit, replacing: rawMessages(loaded.chat).slice(question.index + 1) }, answer);
    } else if (await this.edits.apply(edit, vscode.l10n.t('Saved.'))) answer();
  }
}

function describeFault(fault: Exclude<FormResult, { ok: true }>): string {
  switch (fault.kind) {
    case 'syntax':
      return vscode.l10n.t('"{0}" must be JSON. {1}', fault.label, fault.message);
    case 'empty':
      return vscode.l10n.t('A question cannot be empty. To remove it, delete the turn.');
    case 'changed':
      return changedJustThen();
  }
}

function changedJustThen(): string {
  return vscode.l10n.t('The file changed just then, so nothing was done. Try again.');
}
