import * as vscode from 'vscode';
import { isChatDocument } from '../chat-document';
import type { Services } from '../services';
import type { Language } from './threads';

export function registerLanguage(services: Services): void {
  let started: Promise<Language> | undefined;
  const start = (): Promise<Language> =>
    (started ??= import('./start').then(({ startLanguage }) => startLanguage(services)));
  if (vscode.workspace.textDocuments.some(isChatDocument)) void start();
  services.context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument((document) => isChatDocument(document) && start()),
  );
  services.chatCommand('chatfile.checkAllProviders', async (document) =>
    (await import('./providers')).showProviders(await start(), document),
  );
  services.chatCommand('chatfile.fixAll', async (document) =>
    (await import('./fixes')).fixAllIn(await start(), document),
  );
}
