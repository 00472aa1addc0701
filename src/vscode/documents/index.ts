import type * as vscode from 'vscode';
import type { Origin } from '../../citations/origin';
import type { Services } from '../services';

export function registerDocuments(services: Services): void {
  services.command('chatfile.addDocuments', async (chat?: unknown, files?: unknown) =>
    (await import('./add')).addPickedFiles(services, chat, files),
  );
  services.command('chatfile.addToChat', async (clicked: vscode.Uri, selected?: vscode.Uri[]) =>
    (await import('./add')).addExplorerFiles(services, selected?.length ? selected : [clicked]),
  );
  services.command('chatfile.addSelection', async () => (await import('./add')).addSelection());
  services.command('chatfile.removeDocument', async (chat?: unknown, index?: unknown) =>
    (await import('./remove')).removePickedDocuments(chat, index),
  );
  services.command('chatfile.openOrigin', async (chat: vscode.Uri, origin: Origin, span?: string) =>
    (await import('./origin')).openOrigin(services, chat, origin, span),
  );
}
