import * as vscode from 'vscode';
import { chatNameOf, withoutIcons } from '../files/chat-names';
import type { Services } from '../services';

/** Shows what is running in the status bar, and tells the title bar and the Command Palette. */
export function registerRunStatus({ context, runs }: Services): void {
  let item: vscode.StatusBarItem | undefined;
  let shown = '';
  const update = (): void => {
    const { running } = runs;
    const summary = running.map(({ uri, waiting }) => `${uri.path} ${waiting}`).join();
    if (summary === shown) return;
    shown = summary;
    // `resourcePath` is the file system's spelling for a local file, and the address's for any other.
    const paths = running.flatMap(({ uri }) => [uri.fsPath, uri.path]);
    void vscode.commands.executeCommand('setContext', 'chatfile.runningFiles', paths);
    void vscode.commands.executeCommand('setContext', 'chatfile.isRunning', running.length > 0);
    const [first] = running;
    if (!first) return item?.hide();
    if (!item) {
      item = vscode.window.createStatusBarItem('chatfile.running', vscode.StatusBarAlignment.Left);
      item.name = vscode.l10n.t('Chatfile Runs');
      context.subscriptions.push(item);
    }
    const names = running.map(({ uri }) => withoutIcons(chatNameOf(uri))).join(', ');
    const waiting = running.find((state) => state.waiting)?.waiting?.slice(0, 80);
    item.text = `$(loading~spin) ${[names, waiting].filter(Boolean).join(': ')}`;
    item.tooltip = vscode.l10n.t('Running. Click to watch in the preview.');
    item.command = { title: vscode.l10n.t('Open Preview'), command: 'chatfile.openPreview', arguments: [first.uri] };
    item.show();
  };
  context.subscriptions.push(runs.onDidUpdate(update));
}
