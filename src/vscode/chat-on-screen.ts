// Which chat a command means when it is given none. The Command Palette offers such commands only while there is one.
import * as vscode from 'vscode';
import { isChatDocument } from './chat-document';
import { notify } from './notify';

/** Each open preview, with the way to get the chat that it shows now. */
const previews = new Map<vscode.WebviewPanel, () => vscode.TextDocument>();

/** The chat whose text or preview is in front, else any whose text or preview can be seen. */
export function visibleChat(): vscode.TextDocument | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const previewed = (state: 'active' | 'visible'): vscode.TextDocument[] =>
    [...previews].filter(([panel]) => panel[state]).map(([, chat]) => chat());
  return [
    ...previewed('active'),
    activeTextEditor?.document,
    ...visibleTextEditors.map(({ document }) => document),
    ...previewed('visible'),
  ].find((document) => document && isChatDocument(document));
}

/** The chat that a command is about: its argument, else the one on screen. */
export async function chatDocumentFor(argument?: unknown): Promise<vscode.TextDocument | undefined> {
  // The title bar of a webview passes the webview's own address.
  if (argument instanceof vscode.Uri && argument.scheme !== 'webview-panel') {
    return vscode.workspace.openTextDocument(argument);
  }
  const document = visibleChat();
  if (!document) {
    const message = vscode.l10n.t('Open a .chat.json file first.');
    void notify('Information', message, [vscode.l10n.t('New Chat File'), 'chatfile.newChatFile']);
  }
  return document;
}

export function countAsOnScreen(preview: vscode.WebviewPanel, chat: () => vscode.TextDocument): void {
  previews.set(preview, chat);
  preview.onDidChangeViewState(tellPalette);
  preview.onDidDispose(() => {
    previews.delete(preview);
    tellPalette();
  });
  tellPalette();
}

export function registerChatOnScreen({ context }: { context: vscode.ExtensionContext }): void {
  context.subscriptions.push(
    vscode.window.onDidChangeVisibleTextEditors(tellPalette),
    // A file whose language is changed is opened again, in the same editor.
    vscode.workspace.onDidOpenTextDocument(tellPalette),
  );
  tellPalette();
}

let wasOnScreen = false;

function tellPalette(): void {
  const isOnScreen = visibleChat() !== undefined;
  if (isOnScreen !== wasOnScreen) void vscode.commands.executeCommand('setContext', 'chatfile.hasChat', isOnScreen);
  wasOnScreen = isOnScreen;
}
