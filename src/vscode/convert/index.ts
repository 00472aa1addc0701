import * as vscode from 'vscode';
import { CHAT_LANGUAGE } from '../chat-document';
import type { Services } from '../services';

/** The checker's findings for a file that may be in another format. */
const FOREIGN = /^(?:foreign-file|native-request|invalid-json)$/;

export function registerConvert(services: Services): void {
  services.command('chatfile.import', async () => (await import('./import')).importChosen(services));
  services.command('chatfile.importFile', async (file?: unknown, record?: unknown) =>
    (await import('./import')).importFile(services, file, record),
  );
  services.command('chatfile.importSelection', async () => (await import('./import')).importSelection(services));
  services.command('chatfile.importClipboard', async () => (await import('./import')).importClipboard(services));
  services.chatCommand('chatfile.copyAs', async (chat, format?: unknown) =>
    (await import('./copy-as')).copyAs(services, chat, format),
  );
  services.command('chatfile.showConversionNotes', async (message: string, notes: string[]) =>
    (await import('./report')).reportDone(services, message, notes),
  );
  services.context.subscriptions.push(
    vscode.languages.registerCodeActionsProvider(
      CHAT_LANGUAGE,
      {
        async provideCodeActions(document, _, { diagnostics }, token) {
          const foreign = diagnostics.filter(({ code }) => typeof code === 'object' && FOREIGN.test(`${code.value}`));
          return foreign.length > 0 ? (await import('./quick-fix')).conversionFixes(document, foreign, token) : [];
        },
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
