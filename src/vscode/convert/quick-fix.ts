import * as vscode from 'vscode';
import { toWorkspaceEdit } from '../edit';
import { withConverter } from './thread';

/** Offers to rewrite a file as a chat, if it can be read as one. A data set is imported beside it instead. */
export async function conversionFixes(
  document: vscode.TextDocument,
  diagnostics: vscode.Diagnostic[],
  token: vscode.CancellationToken,
): Promise<vscode.CodeAction[]> {
  const { version, uri } = document;
  const text = document.getText();
  const read = await withConverter((converter) => converter.read({ text }), token);
  if (!read?.ok || document.version !== version) return [];
  const outcome = read.value;
  const title =
    outcome.kind === 'set' ? vscode.l10n.t('Import Records as Chats…') : vscode.l10n.t('Convert to a Chat File');
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = diagnostics;
  if (outcome.kind === 'set') {
    action.command = { title, command: 'chatfile.importFile', arguments: [uri] };
  } else {
    action.edit = toWorkspaceEdit(document, [{ start: 0, end: text.length, text: outcome.text }]);
    action.command = {
      title,
      command: 'chatfile.showConversionNotes',
      arguments: [vscode.l10n.t('Converted.'), outcome.notes],
    };
  }
  return [action];
}
