import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { memoize } from '../../json/memo';
import type { Path } from '../../json/path';
import { printPretty } from '../../json/print';
import type { ChatTest } from '../../testing/cases';
import { fileNameOf } from '../chat-document';
import { reveal } from '../reveal';
import type { Services } from '../services';

const SCHEME = 'chatfile-transcript';
const TEST_KEYS = ['expect', 'cases', 'variants'];

const transcriptsOf = memoize(({ context }: Services) => {
  const texts = new Map<string, string>();
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.query)),
  );
  return texts;
});

const idOf = memoize<Chat, string>(() => crypto.randomUUID());

/** Opens what a test's run left as a read-only chat file. It seems to lie beside the real one, so its paths hold. */
export async function transcriptDocument(
  services: Services,
  file: vscode.Uri,
  test: ChatTest,
  chat: Chat,
): Promise<vscode.TextDocument> {
  const fileName = `${fileNameOf(file).replace(/\.chat\.json$/, '')} › ${test.name.replace(/[/\\\s]+/g, ' ')}.chat.json`;
  const uri = vscode.Uri.joinPath(file, '..', fileName).with({ scheme: SCHEME, query: idOf(chat) });
  transcriptsOf(services).set(
    uri.query,
    `${printPretty(new Map([...chat.root].filter(([key]) => !TEST_KEYS.includes(key))))}\n`,
  );
  return vscode.workspace.openTextDocument(uri);
}

/** Shows a place in the text, or else the whole transcript in its preview. */
export async function showTranscript(document: vscode.TextDocument, at?: Path): Promise<void> {
  if (at) return reveal(document, at);
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.One, preserveFocus: true });
  await vscode.commands.executeCommand('chatfile.openPreview', document.uri);
}
