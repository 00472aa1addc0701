import path from 'node:path';
import * as vscode from 'vscode';
import { isEncoding } from '../../files/text-file';
import { isChatDocument } from '../chat-document';
import { chatNameOf, isScratch, withoutIcons } from '../files/chat-names';

export interface Excerpt {
  file: string;
  text: string;
  firstLine: number;
}

/** What is selected in a text editor other than a chat's, the active one first. */
export function selectedExcerpts(): Excerpt[] {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find(
    (each) => each && !each.selection.isEmpty && !isChatDocument(each.document),
  );
  if (!editor) return [];
  const { document, selections } = editor;
  return selections
    .toSorted((a, b) => a.start.compareTo(b.start))
    .map((range) => ({ file: document.fileName, text: document.getText(range), firstLine: range.start.line + 1 }));
}

/** Windows and Linux have no dialog that takes both files and folders, so the user says which first. */
export async function pickInput(folder: string): Promise<vscode.Uri[] | 'selection' | undefined> {
  const [excerpt] = selectedExcerpts();
  const items: (vscode.QuickPickItem & { choice: 'files' | 'folder' | 'selection' })[] = [
    {
      choice: 'files',
      label: `$(files) ${vscode.l10n.t('Files…')}`,
      description: vscode.l10n.t('Markdown, text, HTML, PDF, DOCX, CSV, JSON'),
    },
    { choice: 'folder', label: `$(folder) ${vscode.l10n.t('Folder…')}` },
  ];
  if (excerpt) {
    const label = `$(selection) ${vscode.l10n.t('Selection')}`;
    items.unshift({ choice: 'selection', label, description: path.basename(excerpt.file) });
  }
  const title = vscode.l10n.t('Add Documents');
  const choice = (await vscode.window.showQuickPick(items, { title }))?.choice;
  if (choice !== 'files' && choice !== 'folder') return choice;
  return vscode.window.showOpenDialog({
    title,
    openLabel: vscode.l10n.t('Add'),
    defaultUri: vscode.Uri.file(folder),
    canSelectMany: true,
    canSelectFiles: choice === 'files',
    canSelectFolders: choice === 'folder',
  });
}

/** Resolves to the name of an encoding, or to `undefined` if the user cancels. */
export async function pickEncoding(): Promise<string | undefined> {
  const items = [
    { label: 'windows-1252', description: vscode.l10n.t('Western European') },
    { label: 'windows-1250', description: vscode.l10n.t('Central European') },
    { label: 'windows-1251', description: vscode.l10n.t('Cyrillic') },
    { label: 'gb18030', description: vscode.l10n.t('Simplified Chinese, including GBK') },
    { label: 'big5', description: vscode.l10n.t('Traditional Chinese') },
    { label: 'shift_jis', description: vscode.l10n.t('Japanese') },
    { label: 'euc-kr', description: vscode.l10n.t('Korean') },
  ];
  const other = { label: vscode.l10n.t('Other…') };
  const title = vscode.l10n.t('Which encoding were the files saved in?');
  const picked = await vscode.window.showQuickPick([...items, other], { title, matchOnDescription: true });
  if (picked !== other) return picked?.label;
  return vscode.window.showInputBox({
    title,
    placeHolder: 'windows-1254, koi8-r, macintosh, utf-16le',
    validateInput: (name) => (isEncoding(name) ? undefined : vscode.l10n.t('No encoding has this name.')),
  });
}

/** The chat that is on screen or, failing that, one that the user picks. */
export async function pickChat(): Promise<vscode.TextDocument | undefined> {
  const visible = new Set(vscode.window.visibleTextEditors.map(({ document }) => document).filter(isChatDocument));
  if (visible.size === 1) return [...visible][0];
  const open = vscode.workspace.textDocuments.filter(isChatDocument);
  const found = await vscode.workspace.findFiles('**/*.chat.json', '**/node_modules/**', 1000);
  const uris = new Map([...open.map(({ uri }) => uri), ...found].map((uri) => [uri.toString(), uri]));
  if (uris.size === 0) {
    void vscode.window.showInformationMessage(
      vscode.l10n.t('There is no chat file to add to. Run "Chatfile: New Chat File" first.'),
    );
    return undefined;
  }
  const items = [...uris.values()].map((uri) => ({
    uri,
    label: withoutIcons(chatNameOf(uri)),
    description: isScratch(uri) ? undefined : vscode.workspace.asRelativePath(uri),
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: vscode.l10n.t('Add to which chat?'),
    matchOnDescription: true,
  });
  if (!picked) return undefined;
  return (await vscode.window.showTextDocument(picked.uri, { viewColumn: vscode.ViewColumn.Beside })).document;
}
