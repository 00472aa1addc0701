import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ChatFile } from '../../chat/read';
import { addExcerpts, addFiles, type Addition } from '../../documents/change';
import { collectDocuments } from '../../documents/collect';
import type { Skipped } from '../../documents/folder';
import { editOwn, loadChat } from '../analysis/load';
import { chatNameOf } from '../files/chat-names';
import { editAndSave, reportUnchanged } from '../edit';
import { asPlainText, notify, type NextStep } from '../notify';
import { requireTrust } from '../restricted';
import { foldersOnDisk, requireOnDisk, scopeOf } from '../scope';
import type { Services } from '../services';
import { pickChat, pickEncoding, pickInput, selectedExcerpts, type Excerpt } from './pick';
import { onThread } from './thread';

export async function addPickedFiles(services: Services, chat: vscode.TextDocument): Promise<void> {
  if (!requireTrust()) return;
  const input = await pickInput(startFolder(chat.uri));
  if (input === 'selection') await addSelected(services, chat, selectedExcerpts());
  else if (input) await addPaths(services, chat, input);
}

export async function addExplorerFiles(services: Services, files: vscode.Uri[]): Promise<void> {
  const chat = requireTrust() && (await pickChat());
  if (chat) await addPaths(services, chat, files);
}

export async function addSelection(services: Services): Promise<void> {
  const excerpts = selectedExcerpts();
  if (excerpts.length === 0) return void vscode.window.showInformationMessage(vscode.l10n.t('Select some text first.'));
  const chat = requireTrust() && (await pickChat());
  if (chat) await addSelected(services, chat, excerpts);
}

/** The way on from a notice that some files are not UTF-8. */
export async function addWithEncoding(services: Services, chat: vscode.TextDocument, paths: string[]): Promise<void> {
  const encoding = requireTrust() && (await pickEncoding());
  const files = paths.map((one) => vscode.Uri.file(one));
  if (encoding) await addPaths(services, chat, files, encoding);
}

async function addPaths(
  services: Services,
  chat: vscode.TextDocument,
  files: vscode.Uri[],
  encoding?: string,
): Promise<void> {
  if (!requireOnDisk(...files)) return;
  const paths = files.map(({ fsPath }) => fsPath);
  const collection = await onThread(vscode.l10n.t('Reading documents'), (api, report) =>
    collectDocuments(
      api,
      paths,
      scopeOf(chat.uri).folder,
      (file, _, count) => report(asPlainText(path.basename(file)), 100 / count),
      encoding,
    ),
  );
  if (!collection) return;
  const { documents, skipped } = collection;
  if (skipped.length > 0) reportSkipped(services, chat, skipped);
  if (documents.length > 0 || skipped.length === 0) await insert(services, chat, (file) => addFiles(file, documents));
}

async function addSelected(services: Services, chat: vscode.TextDocument, excerpts: Excerpt[]): Promise<void> {
  const { folder } = scopeOf(chat.uri);
  const documents = await onThread(vscode.l10n.t('Reading the selection'), (api) =>
    Promise.all(
      excerpts.map(({ text, file, firstLine }) =>
        api.excerptDocuments(text, path.resolve(folder, file), firstLine, folder),
      ),
    ),
  );
  if (documents) await insert(services, chat, (file) => addExcerpts(file, documents.flat()));
}

async function insert(services: Services, chat: vscode.TextDocument, add: (file: ChatFile) => Addition): Promise<void> {
  let addition: Addition | undefined;
  const loaded = await loadChat(services, chat, { mayAsk: true });
  // Without the base's documents, citations could not be renumbered.
  if (loaded.problems[0]) return void notify('Error', loaded.problems[0].message);
  const isDone = await editAndSave(
    chat,
    editOwn(loaded, (file) => (addition = add(file)).edits),
  );
  if (!isDone) return reportUnchanged(chat);
  const { added, removed, kept } = addition!;
  const name = chatNameOf(chat.uri);
  const sentences = [
    added > 0
      ? vscode.l10n.t('Documents added to {0}: {1}.', name, added)
      : vscode.l10n.t('There was no text that {0} does not have already.', name),
  ];
  if (removed > 0) sentences.push(vscode.l10n.t('Replaced, as their file has changed: {0}.', removed));
  if (kept > 0)
    sentences.push(
      vscode.l10n.t('Kept from an earlier version, as they are cited or have keys of your own: {0}.', kept),
    );
  void notify('Information', sentences.join(' '));
}

const MAX_NAMED = 3;

function reportSkipped({ log }: Services, chat: vscode.TextDocument, skipped: Skipped[]): void {
  const lines = skipped.map(({ file, problem }) =>
    vscode.l10n.t('Skipped {0}: {1}.', vscode.workspace.asRelativePath(file), problem),
  );
  for (const line of lines) log.warn(line);
  const steps: NextStep[] = [];
  const undecoded = skipped.filter(({ needsEncoding }) => needsEncoding).map(({ file }) => file);
  if (undecoded.length > 0)
    steps.push([vscode.l10n.t('Choose Encoding…'), 'chatfile.addWithEncoding', chat.uri, undecoded]);
  if (lines.length > MAX_NAMED) steps.push([vscode.l10n.t('Show All {0}', lines.length), 'chatfile.showLog']);
  void notify('Warning', lines.slice(0, MAX_NAMED).join(' '), ...steps);
}

/** A scratch chat lies in the extension's storage, where the user keeps nothing. */
function startFolder(chat: vscode.Uri): string {
  if (vscode.workspace.getWorkspaceFolder(chat)) return scopeOf(chat).folder;
  return foldersOnDisk()[0]?.fsPath ?? homedir();
}
