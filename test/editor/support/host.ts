// For suites that run inside the extension host.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../support/files';
import { until } from './until';

export { eventually, until } from './until';

/** The running extension's own `Services`. */
export async function services() {
  return (await vscode.extensions.getExtension('chatfile.chatfile').activate()).services;
}

/** Writes the files into a new folder of the workspace, and opens the first. Set `watched` to change them on disk. */
export async function openFiles(files, { show = true, watched = false } = {}) {
  const folder = mkdtempSync(path.join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'case-'));
  if (watched) {
    const subfolders = new Set(['.', ...Object.keys(files).map((name) => path.dirname(name))]);
    for (const name of subfolders) await makeWatchedFolder(path.join(folder, name));
  }
  writeFiles(folder, files);
  const document = await vscode.workspace.openTextDocument(path.join(folder, Object.keys(files)[0]));
  if (show) await vscode.window.showTextDocument(document, { preview: false });
  return document;
}

/** On Linux, the editor never watches a folder that was made before it began to watch the parent. */
async function makeWatchedFolder(folder) {
  mkdirSync(folder, { recursive: true });
  const probe = path.join(folder, 'probe');
  const watcher = vscode.workspace.createFileSystemWatcher('**/probe');
  let isSeen = false;
  for (const listen of [watcher.onDidCreate, watcher.onDidChange])
    listen(({ fsPath }) => (isSeen ||= fsPath === probe));
  await until(() => {
    writeFileSync(probe, '');
    return isSeen;
  }).finally(() => watcher.dispose());
  rmSync(probe);
}

export const openChat = (content, options) => openFiles({ 'a.chat.json': content }, options);

export async function openUntitled(content) {
  const document = await vscode.workspace.openTextDocument({ language: 'chat-json', content });
  await vscode.window.showTextDocument(document);
  return document;
}

/** Changes user settings. `undefined` removes one. */
export async function configure(settings) {
  for (const [key, value] of Object.entries(settings)) {
    await vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global);
  }
}

/** Replaces the first `before` with `after`, as typing would. */
export async function replaceText(document, before, after) {
  const start = document.getText().indexOf(before);
  if (start < 0) throw new Error(`The document does not hold ${before}.`);
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(start), document.positionAt(start + before.length));
  edit.replace(document.uri, range, after, { label: 'Typing', needsConfirmation: false });
  if (!(await vscode.workspace.applyEdit(edit))) await replaceText(document, before, after);
}

/** Closes every editor, dropping unsaved changes. */
export async function closeEditors() {
  const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const hadUntitled = vscode.workspace.textDocuments.some(({ isUntitled }) => isUntitled);
  for (let left = tabs().length; left > 0 && tabs().some((tab) => tab.isDirty); left--) {
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  if (hadUntitled) await until(isBackupGone);
}

/** The editor drops a closed document's backup a moment later. Until then, the next untitled one gets the old text. */
async function isBackupGone() {
  const probe = await vscode.workspace.openTextDocument({ content: '' });
  const isEmpty = probe.getText() === '';
  await vscode.window.showTextDocument(probe);
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  return isEmpty;
}
