import * as vscode from 'vscode';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE, toEditorRange } from '../chat-document';

export function registerFormatting(analysis: Analysis): vscode.Disposable[] {
  return [
    // The editor formats a whole document through this too.
    vscode.languages.registerDocumentRangeFormattingEditProvider(CHAT_LANGUAGE, {
      async provideDocumentRangeFormattingEdits(document, selection, { tabSize, insertSpaces }) {
        const range = { start: document.offsetAt(selection.start), end: document.offsetAt(selection.end) };
        const edits = await analysis.ask(document, (api, snapshot) =>
          api.format(snapshot, range, { tabSize, insertSpaces }),
        );
        return edits?.map((edit) => vscode.TextEdit.replace(toEditorRange(document, edit), edit.text));
      },
    }),
  ];
}
