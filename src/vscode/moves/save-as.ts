import * as vscode from 'vscode';
import { readChatFile } from '../../chat/read';
import { isEqual } from '../../json/compare';
import { isChatDocument } from '../chat-document';

/** How long the editor gets to close the old tab once the new file is saved. */
const CLOSE_MS = 5000;

interface Candidate {
  source: vscode.TextDocument;
  copy: vscode.TextDocument;
  texts: [string, string];
  deadline: number;
}

/**
 * The editor has no event for Save As, which is also how an untitled chat is first saved. It shows as three steps: while
 * the chat is the active editor another file gets its text, that file is saved, and the chat's tab closes.
 */
export function onDidSaveAs(
  listener: (source: vscode.TextDocument, copy: vscode.TextDocument) => unknown,
): vscode.Disposable {
  const activeAtLastChange = new WeakMap<vscode.TextDocument, vscode.TextDocument | undefined>();
  let candidates: Candidate[] = [];
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) activeAtLastChange.set(document, vscode.window.activeTextEditor?.document);
    }),
    vscode.workspace.onDidSaveTextDocument((copy) => {
      const source = activeAtLastChange.get(copy);
      if (!source || source === copy || !isChatDocument(source) || copy.uri.scheme !== 'file') return;
      activeAtLastChange.delete(copy);
      candidates = candidates.filter((one) => one.copy !== copy && Date.now() < one.deadline);
      // The source loses its unsaved changes before its tab closes, so its text is taken now.
      candidates.push({ source, copy, texts: [source.getText(), copy.getText()], deadline: Date.now() + CLOSE_MS });
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      const uris = closed.map(({ input }) => input instanceof vscode.TabInputText && input.uri.toString());
      const due = candidates.filter(({ source }) => uris.includes(source.uri.toString()));
      candidates = candidates.filter((one) => !due.includes(one));
      const found = due.findLast(({ texts, deadline }) => Date.now() < deadline && meanTheSame(...texts));
      if (found) listener(found.source, found.copy);
    }),
  );
}

/** Saving may have formatted the copy. */
function meanTheSame(one: string, other: string): boolean {
  return one === other || isEqual(readChatFile(one).json.value, readChatFile(other).json.value);
}
