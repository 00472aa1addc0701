import * as vscode from 'vscode';
import { readChatFile, type ChatFile } from '../chat/read';
import type { Range } from '../json/parse';

export const CHAT_LANGUAGE = 'chat-json';

const parsed = new WeakMap<vscode.TextDocument, { version: number; file: ChatFile }>();

/** Each version is parsed once, whoever asks. */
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

/** The chat that a command is about: its argument, else the active editor's, else one beside a focused webview. */
export async function chatDocumentFor(argument?: unknown): Promise<vscode.TextDocument | undefined> {
  // The title bar of a webview passes the webview's own address.
  if (argument instanceof vscode.Uri && argument.scheme !== 'webview-panel') {
    return vscode.workspace.openTextDocument(argument);
  }
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find((each) => each && isChatDocument(each.document));
  if (!editor) void offerNewChat();
  return editor?.document;
}

async function offerNewChat(): Promise<void> {
  const message = vscode.l10n.t('Open a .chat.json file first.');
  if (await vscode.window.showInformationMessage(message, vscode.l10n.t('New Chat File'))) {
    await vscode.commands.executeCommand('chatfile.newChatFile');
  }
}

/** What the file's relative paths start from. An untitled file uses the first workspace folder. */
export function folderOf(uri: vscode.Uri): string | undefined {
  if (uri.path.startsWith('/')) return vscode.Uri.joinPath(uri, '..').fsPath;
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
}

export function fileNameOf(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf('/') + 1);
}

export function toEditorRange(document: vscode.TextDocument, { start, end }: Range): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}
