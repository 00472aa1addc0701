import * as vscode from 'vscode';
import { rangeInString } from '../../json/locate';
import { CHAT_LANGUAGE, chatFileOf } from '../chat-document';
import { reveal } from '../reveal';
import { freeName } from './free-name';
import { writeFile } from './write-file';

/** Makes an untitled chat or, from the Explorer, a file in the folder. Typing replaces its question. */
export async function newChatFile(folder: unknown): Promise<void> {
  const question = vscode.l10n.t('What can you do?');
  const content = `{\n  "messages": [\n    { "role": "user", "content": ${JSON.stringify(question)} }\n  ]\n}\n`;
  const document =
    folder instanceof vscode.Uri && (await isFolder(folder))
      ? await createIn(folder, content)
      : await vscode.workspace.openTextDocument({ language: CHAT_LANGUAGE, content });
  const range = rangeInString(chatFileOf(document).json, ['messages', 0, 'content'], {
    start: 0,
    end: question.length,
  });
  await reveal(document, range, { viewColumn: vscode.ViewColumn.Active });
}

async function createIn(folder: vscode.Uri, content: string): Promise<vscode.TextDocument> {
  const uri = await freeName(folder, 'new');
  await writeFile(uri, content);
  return vscode.workspace.openTextDocument(uri);
}

function isFolder(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    ({ type }) => (type & vscode.FileType.Directory) !== 0,
    () => false,
  );
}
