import * as vscode from 'vscode';
import { rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';
import { chatFileOf, toEditorRange } from './chat-document';

/** Selects a value or a range of offsets, in the editor group that already holds the document if one does. */
export async function reveal(
  document: vscode.TextDocument,
  target: Path | Range,
  options: Pick<vscode.TextDocumentShowOptions, 'preserveFocus' | 'viewColumn'> = {},
): Promise<void> {
  const selection = toEditorRange(document, 'start' in target ? target : rangeOf(chatFileOf(document).json, target));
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
