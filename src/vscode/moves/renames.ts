import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { fingerprint } from '../../common/fingerprint';
import { applyEdits } from '../../json/edit';
import type { FileRewriting } from '../../moves/plan';
import type { Move } from '../../moves/relocation';
import { analysisOf } from '../analysis/analysis';
import { fileNameOf, lengthOf, renamedUri } from '../chat-document';
import { toWorkspaceEdit } from '../edit';
import { notify } from '../notify';
import type { Services } from '../services';
import type { Rename } from './announce';
import { bringRecording, reportWithheld, rewriteOwnPaths } from './follow';

type Renaming = Pick<vscode.FileRenameEvent, 'files'>;

/** The editor keeps about 50 documents open for an extension, and fails to hand over one that it has closed again. */
const OPENED_AT_A_TIME = 8;

interface Planned extends FileRewriting {
  document: vscode.TextDocument;
  wasDirty: boolean;
  hadTab: boolean;
  isRunning: boolean;
}

/**
 * Follows what is renamed or moved in the editor. Paths change by an edit that the editor makes just before the rename,
 * so that the user is shown it first, and one Undo takes back both.
 */
export class Renames {
  private readonly prepared = new Map<string, Planned[]>();
  private readonly movedRecordings = new Set<string>();
  private readonly saver = new RewriteSaver();

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(this.saver);
  }

  async prepare(renaming: Renaming): Promise<vscode.WorkspaceEdit> {
    const planned = await this.plan(movesOf(renaming));
    this.prepared.set(keyOf(renaming.files), planned);
    const edit = new vscode.WorkspaceEdit();
    for (const { document, edits, isRunning } of planned) if (!isRunning) toWorkspaceEdit(document, edits, edit);
    return edit;
  }

  async finish(renaming: Renaming): Promise<void> {
    const planned = this.prepared.get(keyOf(renaming.files));
    this.prepared.delete(keyOf(renaming.files));
    for (const { document, text, edits, withheld, wasDirty, isRunning } of planned ?? []) {
      const [oldUri, newUri] = [document.uri, renamedUri(document.uri, renaming) ?? document.uri];
      if (isRunning) {
        void rewriteOwnPaths(this.services, { oldUri, newUri }, movesOf(renaming));
        continue;
      }
      reportWithheld(newUri, withheld);
      if (wasDirty) continue;
      // Redo puts the new text at the old address for a moment. Saving it there would leave a second file behind.
      this.saver.expect(oldUri, text);
      this.saver.expect(newUri, applyEdits(text, edits));
    }
    const saving = this.saver.saveAll();
    for (const rename of renaming.files) {
      const { oldUri, newUri } = rename;
      // An Undo comes with no `prepare`. It must not carry off a recording that was at that place all along.
      const takesRecording = planned
        ? [oldUri, newUri].some(({ path }) => path.endsWith('.chat.json'))
        : this.movedRecordings.has(keyOf([{ oldUri: newUri, newUri: oldUri }]));
      if (takesRecording && (await bringRecording(rename, 'rename'))) this.movedRecordings.add(keyOf([rename]));
    }
    await saving;
    // The editor gives a tab to each file that stays unsaved for a moment.
    const hidden = planned
      ?.filter(({ hadTab }) => !hadTab)
      .map(({ document: { uri } }) => renamedUri(uri, renaming) ?? uri);
    if (hidden?.length) await closeTabsOf(hidden);
  }

  /** An edit must fit the editor's text, which differs from the disk's if it is unsaved, or has mixed line ends. */
  private async plan(moves: Move[]): Promise<Planned[]> {
    if (moves.length === 0) return [];
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
    const texts = new Map(unsaved.map((document) => [document.uri.fsPath, document.getText()]));
    for (;;) {
      const files = await analysisOf(this.services).slow.api.planMoves(moves, texts);
      const documents = await pLimit(OPENED_AT_A_TIME).map(files, ({ path }) => open(vscode.Uri.file(path)));
      const shown = new Set(textTabs().map(([uri]) => uri));
      const planned = files.flatMap((file, i): Planned[] => {
        const document = documents[i];
        const isRunning = Boolean(document && this.services.runs.stateOf(document.uri)?.running);
        return document
          ? [{ ...file, document, wasDirty: document.isDirty, hadTab: shown.has(document.uri.toString()), isRunning }]
          : [];
      });
      const outdated = planned.filter(({ document, text, isRunning }) => !isRunning && document.getText() !== text);
      if (outdated.length === 0) return planned;
      for (const { path, document } of outdated) texts.set(path, document.getText());
    }
  }
}

async function open(uri: vscode.Uri): Promise<vscode.TextDocument | undefined> {
  try {
    return await vscode.workspace.openTextDocument(uri);
  } catch (error) {
    return void notify('Error', vscode.l10n.t('Cannot open {0}: {1}.', fileNameOf(uri), (error as Error).message));
  }
}

function textTabs(): [uri: string, tab: vscode.Tab][] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.flatMap((tab) => (tab.input instanceof vscode.TabInputText ? [[tab.input.uri.toString(), tab]] : []));
}

/** One that the user has turned to, or typed in, stays. */
async function closeTabsOf(uris: vscode.Uri[]): Promise<void> {
  const unwanted = new Set(uris.map(String));
  const tabs = textTabs().flatMap(([uri, tab]) => (unwanted.has(uri) && !tab.isDirty && !tab.isActive ? tab : []));
  await vscode.window.tabGroups.close(tabs, true);
}

function movesOf({ files }: Renaming): Move[] {
  return files
    .filter(({ oldUri, newUri }) => oldUri.scheme === 'file' && newUri.scheme === 'file')
    .map(({ oldUri, newUri }) => ({ from: oldUri.fsPath, to: newUri.fsPath }));
}

function keyOf(renames: readonly Rename[]): string {
  return renames.map(({ oldUri, newUri }) => `${oldUri.toString()} ${newUri.toString()}`).join('\n');
}

/**
 * A rename is on disk at once, but the editor leaves its edits unsaved, and their Undo and Redo too. This saves a file
 * whenever it has exactly its text from before or after such an edit, so nothing that the user typed is saved unasked.
 * Once other text has been saved in a file it is left alone, or an Undo of that work would erase it from the disk.
 */
class RewriteSaver {
  /** By address: the fingerprint of each such text, with its length, which is quicker to compare. */
  private readonly expected = new Map<string, Map<string, number>>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.save(document)),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (!this.isExpected(document)) this.expected.delete(document.uri.toString());
    }),
  );

  expect(uri: vscode.Uri, text: string): void {
    const texts = this.expected.get(uri.toString()) ?? new Map<string, number>();
    this.expected.set(uri.toString(), texts.set(fingerprint(text), text.length));
  }

  async saveAll(): Promise<void> {
    await Promise.all(vscode.workspace.textDocuments.map((document) => this.save(document)));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async save(document: vscode.TextDocument): Promise<void> {
    if (document.isDirty && this.isExpected(document)) await document.save();
  }

  private isExpected(document: vscode.TextDocument): boolean {
    const texts = this.expected.get(document.uri.toString());
    if (!texts || ![...texts.values()].includes(lengthOf(document))) return false;
    return texts.has(fingerprint(document.getText()));
  }
}
