import * as vscode from 'vscode';
import type { Extractable } from '../../language/extract';
import type { Analysis } from '../analysis/analysis';
import { isChatDocument } from '../chat-document';
import type { Services } from '../services';

export function registerLanguage(services: Services): void {
  let started: Promise<Analysis> | undefined;
  const start = (): Promise<Analysis> =>
    (started ??= import('./start').then(({ startLanguage }) => startLanguage(services)));
  if (vscode.workspace.textDocuments.some(isChatDocument)) void start();
  services.context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument((document) => isChatDocument(document) && start()),
  );
  services.chatCommand('chatfile.checkAllProviders', async (document) =>
    (await import('./providers')).showProviders(await start(), document),
  );
  services.chatCommand('chatfile.extractToSharedFile', async (document, what?: Extractable, path?: string) =>
    (await import('./extract')).extractToSharedFile(await start(), document, what, path),
  );
  services.chatCommand('chatfile.allowSharedFiles', async (document) => {
    await (await import('../analysis/load')).loadChat(services, document, { mayAsk: true });
  });
  services.chatCommand('chatfile.fixAll', async (document) =>
    (await import('./fixes')).fixAllIn(await start(), document),
  );
}
