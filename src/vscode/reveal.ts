import * as vscode from 'vscode';
import { rangeOf } from '../json/locate';
import type { Path } from '../json/path';
import type { Span } from '../language/spans';
import { toLocation } from './analysis/locations';
import { chatFileOf } from './chat-document';

/** Selects a value of a chat's own text, or a span of any of its files, in the editor group that holds that file if one does. */
export async function reveal(
  chat: vscode.TextDocument,
  target: Path | Span,
  options: Pick<vscode.TextDocumentShowOptions, 'preserveFocus' | 'viewColumn'> = {},
): Promise<void> {
  const { uri, range: selection } = toLocation(
    chat,
    'start' in target ? target : rangeOf(chatFileOf(chat).json, target),
  );
  const document = uri === chat.uri ? chat : await vscode.workspace.openTextDocument(uri);
  const viewColumn = columnHolding(document) ?? options.viewColumn ?? vscode.ViewColumn.One;
  const editor = await vscode.window.showTextDocument(document, { ...options, viewColumn, selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function columnHolding(document: vscode.TextDocument): vscode.ViewColumn | undefined {
  const holds = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString();
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  return visible?.viewColumn ?? vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(holds))?.viewColumn;
}
