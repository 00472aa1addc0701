import * as vscode from 'vscode';
import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import { readTextFile } from '../json/text-file';
import { chatFileOf, toEditorRange } from './chat-document';

export type ChatEdit = (file: ChatFile) => readonly TextEdit[];

/** The edits must have been worked out on the document's present version. */
export function toWorkspaceEdit(document: vscode.TextDocument, edits: readonly TextEdit[]): vscode.WorkspaceEdit {
  const workspaceEdit = new vscode.WorkspaceEdit();
  // Without a label, VS Code first shortens the edit on another thread and forgets its version, so a keystroke in
  // between would shift it.
  const label = { label: 'Chatfile', needsConfirmation: false };
  for (const edit of edits) workspaceEdit.replace(document.uri, toEditorRange(document, edit), edit.text, label);
  return workspaceEdit;
}

/**
 * Changes the document in one step of Undo. The editor refuses an edit that a keystroke has overtaken, so `edit` may be
 * asked again about the newer text. Gives false if the text is not valid JSON, or cannot be changed.
 */
export async function editChat(document: vscode.TextDocument, edit: ChatEdit): Promise<boolean> {
  while (!document.isClosed) {
    const { version } = document;
    const file = chatFileOf(document);
    if (file.json.problems.length > 0) return false;
    const edits = edit(file);
    if (edits.length === 0) return true;
    const { isApplied, wasDirty } = await apply(document, edits);
    if (document.version === version) return isApplied;
    if (!isApplied) continue;
    if (wasDirty || document.isUntitled) return true;
    // A read-only document takes the edit but does not count as changed, so it would be dropped without a word.
    await apply(document, [{ start: 0, end: document.getText().length, text: file.json.text }]);
    return false;
  }
  return false;
}

/** The end of any save clears `isDirty`, also of one that began before the edit, so it is watched all the while. */
async function apply(
  document: vscode.TextDocument,
  edits: readonly TextEdit[],
): Promise<{ isApplied: boolean; wasDirty: boolean }> {
  let wasDirty = false;
  const listener = vscode.workspace.onDidChangeTextDocument(() => (wasDirty ||= document.isDirty));
  try {
    const isApplied = await vscode.workspace.applyEdit(toWorkspaceEdit(document, edits));
    return { isApplied, wasDirty: wasDirty || document.isDirty };
  } finally {
    listener.dispose();
  }
}

/** Whether the editor read bytes as UTF-8 that are not, so that saving would put U+FFFD in their place for good. */
export async function isMisread(document: vscode.TextDocument): Promise<boolean> {
  const { uri, encoding } = document;
  if (uri.scheme !== 'file' || !encoding.startsWith('utf8') || !document.getText().includes('\uFFFD')) return false;
  return readTextFile(uri.fsPath).then(
    () => false,
    (error) => error instanceof TypeError,
  );
}
