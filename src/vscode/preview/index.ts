import * as vscode from 'vscode';
import type { TabName } from '../../view/protocol';
import type { Services } from '../services';

export const PREVIEW_TYPE = 'chatfile.preview';

export function registerPreview(services: Services): void {
  services.chatCommand('chatfile.openPreview', async (document, options?: { tab?: TabName }) =>
    (await import('./open')).openPreview(services, document, options?.tab),
  );
  services.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PREVIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state?: { uri?: string }) =>
        (await import('./open')).restorePreview(services, panel, state?.uri),
    }),
  );
}
