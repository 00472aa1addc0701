import * as vscode from 'vscode';
import { isInherited } from '../../chat/loaded';
import type { Chat, ChatDocument } from '../../chat/types';
import { sourceText } from '../../citations/source-text';
import { removeDocuments } from '../../documents/change';
import { isEqual } from '../../json/compare';
import { editOwn, loadChat } from '../analysis/load';
import { editChat, reportUnchanged } from '../edit';
import { notify } from '../notify';
import type { Services } from '../services';

export async function removePickedDocuments(
  services: Services,
  document: vscode.TextDocument,
  index: unknown,
): Promise<void> {
  const loaded = await loadChat(services, document, { mayAsk: true });
  // Without the base's documents, citations could not be renumbered.
  if (loaded.problems[0]) return void notify('Error', loaded.problems[0].message);
  const { chat } = loaded;
  // A shared document is removed in the file that holds it.
  const own = chat.documents.filter(({ path }) => !isInherited(loaded, path));
  if (own.length === 0)
    return void vscode.window.showInformationMessage(vscode.l10n.t('This chat has no documents of its own.'));
  const indexes = typeof index === 'number' ? [index] : await pickDocuments(own);
  // The list may have changed while the picker was open.
  const isUnchanged = (now: Chat, i: number): boolean =>
    i in now.documents && isEqual(now.documents[i]!.value, chat.documents[i]?.value);
  const isDone = await editChat(
    document,
    editOwn(loaded, (file) =>
      removeDocuments(
        file,
        indexes.filter((i) => isUnchanged(file.chat, i)),
      ),
    ),
  );
  if (!isDone) reportUnchanged(document);
}

async function pickDocuments(documents: ChatDocument[]): Promise<number[]> {
  const items = documents.map((document) => {
    const index = Number(document.path[1]);
    const { title, text, origin } = sourceText(document);
    const label = title ?? document.id ?? vscode.l10n.t('Document {0}', index);
    return { index, label, description: origin?.file, detail: text.slice(0, 200).replace(/\s+/g, ' ') };
  });
  const options = { title: vscode.l10n.t('Remove Documents'), canPickMany: true, matchOnDescription: true } as const;
  return (await vscode.window.showQuickPick(items, options))?.map(({ index }) => index) ?? [];
}
