import type * as vscode from 'vscode';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import type { Captures } from './captures';

export function registerCapture(services: Services): void {
  const { command, context } = services;
  let loading: Promise<Captures> | undefined;
  const captures = (): Promise<Captures> =>
    (loading ??= import('./captures').then(({ Captures }) => {
      const created = new Captures(services);
      context.subscriptions.push(created);
      return created;
    }));
  command('chatfile.startCapture', async () => requireTrust() && (await captures()).start());
  command('chatfile.stopCapture', async () => (await captures()).stop());
  command('chatfile.openCaptureTerminal', async () => (await captures()).openTerminal());
  command('chatfile.showCaptureMenu', async () => (await captures()).showMenu());
  command(
    'chatfile.extractBase',
    async (folder?: vscode.Uri) => requireTrust() && (await import('./extract-base')).extractBase(folder),
  );
}
