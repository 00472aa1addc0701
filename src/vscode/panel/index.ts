import * as vscode from 'vscode';
import type { Services } from '../services';
import type { Panel } from './panel';

const VIEW_ID = 'chatfile.chat';

export function registerPanel(services: Services): void {
  let loading: Promise<Panel> | undefined;
  const panel = (): Promise<Panel> => (loading ??= import('./panel').then(({ Panel }) => new Panel(services)));
  /** Each of these ends with the view showing and the focus in the composer. */
  const command = (id: string, act: (panel: Panel, target: unknown) => Promise<unknown>): void =>
    services.command(id, async (target?: unknown) => {
      if ((await act(await panel(), target)) === false) return;
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
      (await panel()).focusComposer();
    });

  command('chatfile.openChat', ({ choice }, target) =>
    target instanceof vscode.Uri && target.scheme !== 'webview-panel'
      ? choice.choose(target)
      : choice.followActiveEditor(),
  );
  command('chatfile.newScratchChat', ({ choice }) => choice.startScratch());
  command('chatfile.showRecentChats', ({ choice }) => choice.pickRecent());
  command('chatfile.saveScratchChat', ({ choice }) => choice.saveScratch());
  services.context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(
      VIEW_ID,
      { resolveWebviewView: async (view) => (await panel()).attach(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );
}
