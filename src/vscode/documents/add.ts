import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { addDocuments, newDocuments } from '../../documents/change';
import { collectDocuments } from '../../documents/collect';
import type { Skipped } from '../../documents/folder';
import type { FileDocument } from '../../documents/read';
import { fileNameOf } from '../chat-document';
import { editAndSave, reportUnchanged } from '../edit';
import { asPlainText, notify, type NextStep } from '../notify';
import { requireTrust } from '../restricted';
import { foldersOnDisk, requireOnDisk, scopeOf } from '../scope';
import type { Services } from '../services';
import { pickChat, pickInput, selectedExcerpts, type Excerpt } from './pick';
import { onThread } from './thread';

export async function addPickedFiles(services: Services, chat: vscode.TextDocument): Promise<void> {
  if (!requireTrust()) return;
  const input = await pickInput(startFolder(chat.uri));
  if (input === 'selection') await addExcerpts(chat, selectedExcerpts());
  else if (input) await addFiles(services, chat, input);
}

export async function addExplorerFiles(services: Services, files: vscode.Uri[]): Promise<void> {
  const chat = requireTrust() && (await pickChat());
  if (chat) await addFiles(services, chat, files);
}

export async function addSelection(): Promise<void> {
  const excerpts = selectedExcerpts();
  if (excerpts.length === 0) return void vscode.window.showInformationMessage(vscode.l10n.t('Select some text first.'));
  const chat = requireTrust() && (await pickChat());
  if (chat) await addExcerpts(chat, excerpts);
}

async function addFiles(services: Services, chat: vscode.TextDocument, files: vscode.Uri[]): Promise<void> {
  if (!requireOnDisk(...files)) return;
  const paths = files.map(({ fsPath }) => fsPath);
  const collection = await onThread(vscode.l10n.t('Reading documents'), (api, report) =>
    collectDocuments(api, paths, scopeOf(chat.uri).folder, (file, _, count) =>
      report(asPlainText(path.basename(file)), 100 / count),
    ),
  );
  if (!collection) return;
  if (collection.skipped.length > 0) reportSkipped(services, collection.skipped);
  if (collection.documents.length > 0 || collection.skipped.length === 0) await insert(chat, collection.documents);
}

async function addExcerpts(chat: vscode.TextDocument, excerpts: Excerpt[]): Promise<void> {
  const { folder } = scopeOf(chat.uri);
  const documents = await onThread(vscode.l10n.t('Reading the selection'), (api) =>
    Promise.all(
      excerpts.map(({ text, file, firstLine }) =>
        api.excerptDocuments(text, path.resolve(folder, file), firstLine, folder),
      ),
    ),
  );
  if (documents) await insert(chat, documents.flat());
}

async function insert(chat: vscode.TextDocument, documents: FileDocument[]): Promise<void> {
  const name = fileNameOf(chat.uri);
  let count = 0;
  const isDone = await editAndSave(chat, (file) => {
    const added = newDocuments(file.chat, documents);
    count = added.length;
    return addDocuments(file, added);
  });
  if (!isDone) return reportUnchanged(chat);
  void notify(
    'Information',
    count > 0
      ? vscode.l10n.t('Documents added to {0}: {1}.', name, count)
      : vscode.l10n.t('There was no text that {0} does not have already.', name),
  );
}

const MAX_NAMED = 3;

function reportSkipped({ log }: Services, skipped: Skipped[]): void {
  const lines = skipped.map(({ file, problem }) =>
    vscode.l10n.t('Skipped {0}: {1}.', vscode.workspace.asRelativePath(file), problem),
  );
  for (const line of lines) log.warn(line);
  const more: NextStep[] =
    lines.length > MAX_NAMED ? [[vscode.l10n.t('Show All {0}', lines.length), 'chatfile.showLog']] : [];
  void notify('Warning', lines.slice(0, MAX_NAMED).join(' '), ...more);
}

/** A scratch chat lies in the extension's storage, where the user keeps nothing. */
function startFolder(chat: vscode.Uri): string {
  if (vscode.workspace.getWorkspaceFolder(chat)) return scopeOf(chat).folder;
  return foldersOnDisk()[0]?.fsPath ?? homedir();
}
