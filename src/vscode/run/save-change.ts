import * as vscode from 'vscode';
import { marksStart, shifted, shiftOfConversation, stepsForChanges, type ChatChange } from '../../chat/change';
import { afterSteps, inSteps, type EditStep } from '../../chat/edit';
import type { LoadedChat } from '../../chat/loaded';
import { startedIds } from '../../chat/progress';
import type { ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { problem } from '../../common/result';
import type { Failure } from '../../endpoints/types';
import { SideFile, sideFileText } from '../../run/side-file';
import type { RunEvent } from '../../run/types';
import { editOwn, joinedWith } from '../analysis/load';
import { CHAT_LANGUAGE, chatFileOf, fileNameOf } from '../chat-document';
import { editChat, type ChatEdit } from '../edit';
import { editsToRemove } from './replacing';
import type { RunFile } from './run-file';
import type { ActiveRun } from './types';

type ChangeEvent = Extract<RunEvent, { type: 'change' }>;

/** A step that has waited this long for typing to pause is put on disk beside the file, in case the window closes. */
const MAX_WAIT_MS = 1000;

/** Saves each step of a run into its document, or beside it once that no longer holds the run's conversation. */
export class StepSaver {
  /** The file as the run found it, which has the prompt and documents that the model saw. A side file starts from it. */
  private readonly opened: ChatFile;
  /** Takes away the old answer that a retry replaces, if there is one. */
  private readonly removal: EditStep[];
  private readonly history: ChatChange[] = [];
  private isDiverted = false;
  private hasDivertedWork = false;
  private sideFile: SideFile | undefined;

  constructor(
    private readonly file: RunFile,
    private readonly run: ActiveRun,
    /** The chat with its shared files, as they last could all be read. */
    private loaded: LoadedChat,
    private readonly loadAgain: () => Promise<LoadedChat>,
  ) {
    const { replacing } = run.state;
    this.opened = joinedWith(loaded, chatFileOf(file.document));
    this.removal = replacing ? [(now) => editsToRemove(now, replacing.messages)] : [];
  }

  /** Gives a failure if the run must stop here. Calls that are under way may finish first, but nothing new starts. */
  async hear(event: RunEvent): Promise<Failure | undefined> {
    if (event.type === 'change' && !this.isDiverted) {
      const failure = await this.saveIntoDocument(event);
      if (!this.isDiverted) return failure;
    }
    if (!this.isDiverted) return undefined;
    if (event.type === 'change' && !marksStart(event.change)) {
      this.history.push(event.change);
      this.run.state.replacing = undefined;
      this.hasDivertedWork = true;
      await this.keepBeside(this.textWith([]));
      return undefined;
    }
    return ['change', 'call-started', 'request', 'end'].includes(event.type) ? this.showDivertedWork() : undefined;
  }

  /** A real call may start only once the file on disk says that it has. Any other change is safe in the editor. */
  private async saveIntoDocument({ basis, change, chat }: ChangeEvent): Promise<Failure | undefined> {
    await this.followSharedFiles();
    const { document } = this.file;
    const removal = this.run.state.replacing ? this.removal : [];
    const place: ChatEdit = (now) => {
      const step = stepFor(afterSteps(now, removal), basis, change);
      this.isDiverted = !step;
      if (!step) return [];
      return removal.length === 0 ? step(now) : inSteps(now, [...removal, step]);
    };
    let keeping: Promise<unknown> | undefined;
    const keep = (): unknown => (keeping = this.keepBeside(this.textWith([change])));
    const timer = marksStart(change) ? undefined : setTimeout(keep, MAX_WAIT_MS);
    const isSaved = await this.file.write(editOwn(this.loaded, place)).finally(() => clearTimeout(timer));
    await keeping;
    if (this.isDiverted) return undefined;
    this.history.push(change);
    await this.sideFile?.discard();
    this.run.state.replacing = undefined;
    // A copy that the run has moved to meanwhile leaves no trace in the file that will be run next.
    const hasLeftDisk = !document.isUntitled && this.file.document.isUntitled;
    if (change.type !== 'set' || !marksStart(change) || (isSaved && !hasLeftDisk)) return undefined;
    // Left in the editor, the mark would tell the next run that the call may have had its effect.
    const value = startedIds(basis.messages.find(({ index }) => index === change.index)!);
    await editChat(
      this.file.document,
      editOwn(this.loaded, (now) => stepFor(now, chat, { ...change, value })?.(now) ?? []),
    );
    const name = fileNameOf(document.uri);
    return interrupted(
      vscode.l10n.t('{0} could not be saved, so the call was not started. Save it, and run again.', name),
    );
  }

  /** The question, or a document that the answer cites, may be written in a shared file that has been edited since. */
  private async followSharedFiles(): Promise<void> {
    if (this.loaded.sources.length === 1) return;
    const now = await this.loadAgain();
    if (now.problems.length + now.own.json.problems.length === 0) this.loaded = now;
  }

  /** The run's conversation so far, and then these changes. */
  private textWith(changes: ChatChange[]): string {
    const steps = [...this.removal, ...stepsForChanges([...this.history, ...changes])];
    return sideFileText(afterSteps(this.opened, steps));
  }

  /** Gives the side file's path, unless the chat is not on this disk or the write fails. */
  private async keepBeside(text: string): Promise<string | undefined> {
    const { uri } = this.run.state;
    if (uri.scheme !== 'file') return undefined;
    const kept = await (this.sideFile ??= new SideFile(uri.fsPath)).keep(text);
    return kept.ok ? kept.value : undefined;
  }

  private async showDivertedWork(): Promise<Failure> {
    if (!this.hasDivertedWork) {
      return interrupted(
        vscode.l10n.t('The call was taken out of the file or started elsewhere, so it was not started.'),
      );
    }
    const content = this.textWith([]);
    const path = await this.keepBeside(content);
    const copy = await (path
      ? vscode.workspace.openTextDocument(path)
      : vscode.workspace.openTextDocument({ language: CHAT_LANGUAGE, content }));
    // The user is probably typing in the chat, so the copy must neither cover it nor take the keys.
    const viewColumn = vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(copy, { viewColumn, preview: false, preserveFocus: true });
    return interrupted(
      vscode.l10n.t(
        'The conversation was changed during the run, so the last step was not saved into it. It is kept in {0}.',
        fileNameOf(copy.uri),
      ),
    );
  }
}

/** There is none if the file no longer holds the conversation that the change was made for. */
function stepFor({ chat }: ChatFile, basis: Chat, change: ChatChange): EditStep | undefined {
  const shift = shiftOfConversation(chat, basis, [change]);
  return shift === undefined ? undefined : stepsForChanges(shifted([change], shift))[0];
}

function interrupted(message: string): Failure {
  return problem('interrupted', message);
}
