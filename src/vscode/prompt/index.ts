import * as vscode from 'vscode';
import { isChatDocument } from '../chat-document';
import type { Services } from '../services';

const COMMANDS = {
  'chatfile.selectTemplate': 'select-template',
  'chatfile.loadTemplate': 'load',
  'chatfile.verifyPrompt': 'verify',
  'chatfile.copyPrompt': 'copy-text',
} as const;

export function registerPrompt(services: Services): void {
  services.command('chatfile.showPrompt', (uri) =>
    vscode.commands.executeCommand('chatfile.openPreview', uri, { tab: 'prompt' }),
  );
  services.command('chatfile.setHubToken', async () => (await import('./access')).askForHubToken(services));
  for (const [id, action] of Object.entries(COMMANDS)) {
    services.chatCommand(id, async (document) => (await import('./actions')).act(services, document, action));
  }

  // The counts start a thread, so they wait for a chat to be on screen.
  const startCounts = async (editors: readonly vscode.TextEditor[]): Promise<void> => {
    if (!editors.some(({ document }) => isChatDocument(document))) return;
    waiting.dispose();
    const { showTokenCounts } = await import('./token-counts');
    services.context.subscriptions.push(showTokenCounts(services));
  };
  const timer = setTimeout(() => void startCounts(vscode.window.visibleTextEditors));
  const waiting = vscode.Disposable.from(
    { dispose: () => clearTimeout(timer) },
    vscode.window.onDidChangeVisibleTextEditors(startCounts),
    // An untitled file that is given the language is opened again, in the same editor.
    vscode.workspace.onDidOpenTextDocument(() => startCounts(vscode.window.visibleTextEditors)),
  );
  services.context.subscriptions.push(waiting);
}
