import * as vscode from 'vscode';
import { chatFileOf, fileNameOf, tryToOpen } from '../chat-document';
import { isScratch, scratchTitleOf, withoutIcons } from '../files/chat-names';
import type { Scratches } from './scratch';

type Item = vscode.QuickPickItem & { uri?: vscode.Uri };

/** The files that the panel showed last, then every other scratch chat, so that none is ever out of reach. */
export async function pickRecentChat(recent: string[], scratches: Scratches): Promise<vscode.Uri | undefined> {
  const all = new Set([...recent, ...(await scratches.list()).map(String)]);
  const items = Promise.all([...all].map((uri) => itemsFor(vscode.Uri.parse(uri)))).then((lists) => {
    const found = lists.flat();
    return found.length > 0 ? found : [{ label: vscode.l10n.t('No chats yet') }];
  });
  const options = { title: vscode.l10n.t('Recent Chats'), matchOnDescription: true };
  return (await vscode.window.showQuickPick<Item>(items, options))?.uri;
}

async function itemsFor(uri: vscode.Uri): Promise<Item[]> {
  const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  if (!stat) return [];
  if (!isScratch(uri)) {
    const description = vscode.workspace.asRelativePath(uri);
    return [{ uri, iconPath: new vscode.ThemeIcon('file'), label: fileNameOf(uri), description }];
  }
  const document = await tryToOpen(uri);
  const chat = document && chatFileOf(document).chat;
  if (!chat || chat.messages.length + chat.documents.length === 0) return [];
  const label = withoutIcons(scratchTitleOf(uri, chat, 70));
  const description = new Date(stat.mtime).toLocaleString(vscode.env.language, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
  return [{ uri, iconPath: new vscode.ThemeIcon('comment-discussion'), label, description }];
}
