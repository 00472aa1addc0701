import type * as vscode from 'vscode';
import type { Origin } from '../../citations/origin';
import type { Quote } from '../../citations/quote';
import type { Services } from '../services';

export function registerDocuments(services: Services): void {
  services.chatCommand('chatfile.addDocuments', async (chat) => (await import('./add')).addPickedFiles(services, chat));
  services.command('chatfile.addToChat', async (clicked: vscode.Uri, selected?: vscode.Uri[]) =>
    (await import('./add')).addExplorerFiles(services, selected?.length ? selected : [clicked]),
  );
  services.chatCommand('chatfile.addWithEncoding', async (chat, paths?: unknown) =>
    (await import('./add')).addWithEncoding(services, chat, paths as string[]),
  );
  services.command('chatfile.addSelection', async () => (await import('./add')).addSelection(services));
  services.chatCommand('chatfile.removeDocument', async (chat, index?: unknown) =>
    (await import('./remove')).removePickedDocuments(services, chat, index),
  );
  services.command('chatfile.openOrigin', async (chat: vscode.Uri, origin: Origin, quote?: Quote) =>
    (await import('./origin')).openOrigin(services, chat, origin, quote),
  );
}
