import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { sourceText } from '../../citations/source-text';
import { removeDocuments } from '../../documents/change';
import { isEqual } from '../../json/compare';
import { chatFileOf } from '../chat-document';
import { editChat, reportUnchanged } from '../edit';

export async function removePickedDocuments(document: vscode.TextDocument, index: unknown): Promise<void> {
  const { chat } = chatFileOf(document);
  if (chat.documents.length === 0)
    return void vscode.window.showInformationMessage(vscode.l10n.t('This chat has no documents.'));
  const indexes = typeof index === 'number' ? [index] : await pickDocuments(chat);
  // The list may have changed while the picker was open.
  const isUnchanged = (now: Chat, i: number): boolean =>
    i in now.documents && isEqual(now.documents[i]!.value, chat.documents[i]?.value);
  const isDone = await editChat(document, (file) =>
    removeDocuments(
      file,
      indexes.filter((i) => isUnchanged(file.chat, i)),
    ),
  );
  if (!isDone) reportUnchanged(document);
}

async function pickDocuments({ documents }: Chat): Promise<number[]> {
  const items = documents.map((document, index) => {
    const { title, text, origin } = sourceText(document);
    const label = title ?? document.id ?? vscode.l10n.t('Document {0}', index);
    return { index, label, description: origin?.file, detail: text.slice(0, 200).replace(/\s+/g, ' ') };
  });
  const options = { title: vscode.l10n.t('Remove Documents'), canPickMany: true, matchOnDescription: true } as const;
  return (await vscode.window.showQuickPick(items, options))?.map(({ index }) => index) ?? [];
}
