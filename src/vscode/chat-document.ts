import * as vscode from 'vscode';
import { readChatFile, type ChatFile } from '../chat/read';
import { isEqual } from '../json/compare';
import type { Range } from '../json/parse';

export const CHAT_LANGUAGE = 'chat-json';

const parsed = new WeakMap<vscode.TextDocument, { version: number; file: ChatFile }>();

/** The file as it is written, for an edit to it. Each version is parsed once. For what it means, use `loadChat`. */
export function chatFileOf(document: vscode.TextDocument): ChatFile {
  let entry = parsed.get(document);
  if (entry?.version !== document.version) {
    entry = { version: document.version, file: readChatFile(document.getText()) };
    parsed.set(document, entry);
  }
  return entry.file;
}

export function isChatDocument(document: vscode.TextDocument): boolean {
  return document.languageId === CHAT_LANGUAGE;
}

/** Unlike `getText().length`, it does not join the lines. */
export function lengthOf(document: vscode.TextDocument): number {
  return document.offsetAt(new vscode.Position(document.lineCount, 0));
}

export function fileNameOf(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf('/') + 1);
}

export function toEditorRange(document: vscode.TextDocument, { start, end }: Range): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

/** Where a file is after a rename of it, or of a folder above it. Gives `undefined` if the rename is not about it. */
export function renamedUri(uri: vscode.Uri, { files }: Pick<vscode.FileRenameEvent, 'files'>): vscode.Uri | undefined {
  const rename = files.find(({ oldUri }) => holds(oldUri, uri));
  return rename?.newUri.with({ path: rename.newUri.path + uri.path.slice(rename.oldUri.path.length) });
}

/** No event says where an untitled file went, but the new one is saved while the old one still has its text. */
export function isSavedCopy(saved: vscode.TextDocument, of: vscode.TextDocument): boolean {
  if (!of.isUntitled || of.isClosed || !isChatDocument(saved)) return false;
  // Saving may have formatted it.
  return isEqual(chatFileOf(saved).json.value, chatFileOf(of).json.value);
}

export function holds(fileOrFolder: vscode.Uri, uri: vscode.Uri): boolean {
  return `${uri.toString()}/`.startsWith(`${fileOrFolder.toString()}/`);
}

export function documentIfOpen(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

/** Gives `undefined` for a file that is gone or is not text. */
export async function tryToOpen(uri: vscode.Uri): Promise<vscode.TextDocument | undefined> {
  try {
    return await vscode.workspace.openTextDocument(uri);
  } catch {
    return undefined;
  }
}
