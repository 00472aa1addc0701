import * as vscode from 'vscode';
import { visibleChat } from '../chat-on-screen';
import { notify } from '../notify';
import type { TestTree } from './tree';

/** Asks which files to send to the model, since that takes time and may cost money. The chat on screen is ticked. */
export async function pickTestFiles(tree: TestTree, title: string): Promise<vscode.TestItem[]> {
  await tree.discover();
  const onScreen = visibleChat()?.uri.toString();
  const files = [...tree.controller.items].map(([, item]) => item);
  if (files.length === 0) {
    const message = vscode.l10n.t('No chat is a test yet. Give one "expect" or "cases", or use Save as Test.');
    void notify('Information', message);
  }
  if (files.length <= 1) return files;
  const items = files
    .map((item) => ({ item, label: item.label, description: item.description, picked: item.id === onScreen }))
    .sort((a, b) => a.item.id.localeCompare(b.item.id));
  const placeHolder = vscode.l10n.t('The model is asked every case of each file that you tick');
  const options = { title, placeHolder, canPickMany: true, matchOnDescription: true } as const;
  return (await vscode.window.showQuickPick(items, options))?.map(({ item }) => item) ?? [];
}
