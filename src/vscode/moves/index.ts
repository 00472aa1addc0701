import * as vscode from 'vscode';
import type { Services } from '../services';
import { announceMoves } from './announce';
import type { Renames } from './renames';
import { onDidSaveAs } from './save-as';

export function registerMoves(services: Services): void {
  let loading: Promise<Renames> | undefined;
  const renames = (): Promise<Renames> =>
    (loading ??= import('./renames').then(({ Renames }) => new Renames(services)));
  services.context.subscriptions.push(
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(renames().then((all) => all.prepare(event)))),
    vscode.workspace.onDidRenameFiles(async (event) => {
      announceMoves(event.files);
      await (await renames()).finish(event);
    }),
    onDidSaveAs(async (source, copy) => {
      if (source.isUntitled) announceMoves([{ oldUri: source.uri, newUri: copy.uri }]);
      await (await import('./follow')).followCopy(services, source, copy);
    }),
  );
}
