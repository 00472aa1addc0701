import * as vscode from 'vscode';
import { withoutReferences } from '../../chat/references';
import type { Chat } from '../../chat/types';
import { memoize } from '../../common/memo';
import type { Path } from '../../json/path';
import { printPretty } from '../../json/print';
import type { ChatTest } from '../../testing/cases';
import { fileNameOf } from '../chat-document';
import { readOnlyTexts } from '../read-only-texts';
import { reveal } from '../reveal';
import type { Services } from '../services';

const TEST_KEYS = ['expect', 'cases', 'variants'];

const offerText = readOnlyTexts('chatfile-transcript');
const idOf = memoize<Chat, string>(() => crypto.randomUUID());

/** Opens what a test's run left as a read-only chat file. It seems to lie beside the real one, so its paths hold. */
export async function transcriptDocument(
  services: Services,
  file: vscode.Uri,
  test: ChatTest,
  chat: Chat,
): Promise<vscode.TextDocument> {
  const fileName = `${fileNameOf(file).replace(/\.chat\.json$/, '')} › ${test.name.replace(/[/\\\s]+/g, ' ')}.chat.json`;
  const uri = vscode.Uri.joinPath(file, '..', fileName).with({ query: idOf(chat) });
  const root = new Map([...chat.root].filter(([key]) => !TEST_KEYS.includes(key)));
  const text = `${printPretty(withoutReferences(root))}\n`;
  return vscode.workspace.openTextDocument(offerText(services, uri, text));
}

/** Shows a place in the text, or else the whole transcript in its preview. */
export async function showTranscript(document: vscode.TextDocument, at?: Path): Promise<void> {
  if (at) return reveal(document, at);
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.One, preserveFocus: true });
  await vscode.commands.executeCommand('chatfile.openPreview', document.uri);
}
