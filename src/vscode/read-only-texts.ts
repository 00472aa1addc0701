import * as vscode from 'vscode';
import { memoize } from '../common/memo';
import type { Services } from './services';

/** Makes a function that puts a text at an address under `scheme`, for as long as its document is open. */
export function readOnlyTexts(scheme: string): (services: Services, at: vscode.Uri, text: string) => vscode.Uri {
  const textsOf = memoize(({ context }: Services) => {
    const texts = new Map<string, string>();
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        provideTextDocumentContent: (uri) => texts.get(uri.toString()),
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
    );
    return texts;
  });
  return (services, at, text) => {
    const uri = at.with({ scheme });
    textsOf(services).set(uri.toString(), text);
    return uri;
  };
}
