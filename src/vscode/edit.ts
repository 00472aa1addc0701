import * as vscode from 'vscode';
import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import { readTextFile } from '../files/text-file';
import { chatFileOf, lengthOf, toEditorRange } from './chat-document';
import { chatNameOf } from './files/chat-names';
import { notify } from './notify';

export type ChatEdit = (file: ChatFile) => readonly TextEdit[];

/** The edits must have been worked out on the document's present version. Pass `workspaceEdit` to add to one. */
export function toWorkspaceEdit(
  document: vscode.TextDocument,
  edits: readonly TextEdit[],
  workspaceEdit = new vscode.WorkspaceEdit(),
): vscode.WorkspaceEdit {
  // Without a label, VS Code first shortens the edit on another thread and forgets its version, so a keystroke in
  // between would shift it.
  const label = { label: 'Chatfile', needsConfirmation: false };
  for (const edit of edits) {
    const { start, end } = toEditorRange(document, edit);
    // VS Code widens a range that cuts a surrogate pair, and the other half would be lost.
    const [before, after] = [halvesAt(document, start)?.[0] ?? '', halvesAt(document, end)?.[1] ?? ''];
    const range = new vscode.Range(start.translate(0, -before.length), end.translate(0, after.length));
    workspaceEdit.replace(document.uri, range, before + edit.text + after, label);
  }
  return workspaceEdit;
}

function halvesAt(document: vscode.TextDocument, { line, character }: vscode.Position): string | undefined {
  const { text } = document.lineAt(line);
  return (text.codePointAt(character - 1) ?? 0) > 0xffff ? text.slice(character - 1, character + 1) : undefined;
}

/**
 * Changes the document in one step of Undo. The editor refuses an edit that a keystroke has overtaken, so `edit` may be
 * asked again about the newer text. Gives false if the text is not valid JSON, or cannot be changed.
 */
export async function editChat(document: vscode.TextDocument, edit: ChatEdit): Promise<boolean> {
  while (!document.isClosed) {
    const file = chatFileOf(document);
    if (file.json.problems.length > 0) return false;
    const edits = edit(file);
    if (edits.length === 0) return true;
    const result = await apply(document, edits);
    if (result === 'overtaken') continue;
    if (result === 'unnoticed') await apply(document, [{ start: 0, end: lengthOf(document), text: file.json.text }]);
    return result === 'applied';
  }
  return false;
}

/** For a file that may have no editor, where an unsaved change would go unseen. The user's own changes stay unsaved. */
export async function editAndSave(document: vscode.TextDocument, edit: ChatEdit): Promise<boolean> {
  const maySave = !document.isUntitled && !(await isMisread(document)) && !document.isDirty;
  const isEdited = await editChat(document, edit);
  if (isEdited && maySave) await document.save();
  return isEdited;
}

export function reportUnchanged({ uri }: vscode.TextDocument): void {
  const message = vscode.l10n.t('{0} is not valid JSON, or is read-only, so it was not changed.', chatNameOf(uri));
  void notify('Error', message);
}

/** `unnoticed`: a read-only document takes the edit but does not count as changed, and would drop it without a word. */
async function apply(
  document: vscode.TextDocument,
  edits: readonly TextEdit[],
): Promise<'applied' | 'unnoticed' | 'overtaken' | 'refused'> {
  const changes: vscode.TextDocumentContentChangeEvent[] = [];
  // The end of any save clears `isDirty`, also of one that began before the edit, so it is watched all the while.
  let wasDirty = document.isUntitled;
  const listener = vscode.workspace.onDidChangeTextDocument((event) => {
    if (event.document !== document) return;
    wasDirty ||= document.isDirty;
    for (const change of event.contentChanges) changes.push(change);
  });
  try {
    // Reading a large file again takes longer than the gap between two keys, so the same edits are sent at once.
    for (let next: typeof edits | undefined = edits; next; next = changes.splice(0).reduce(movedPast, next)) {
      const isApplied = await vscode.workspace.applyEdit(toWorkspaceEdit(document, next));
      wasDirty ||= document.isDirty;
      if (changes.length === 0) return isApplied ? 'applied' : 'refused';
      if (isApplied) return wasDirty ? 'applied' : 'unnoticed';
      // Not typing, but a new text from the disk.
      if (!wasDirty) break;
    }
    return 'overtaken';
  } finally {
    listener.dispose();
  }
}

/** The edits that give the same text as if they had come just before the change. There are none if it touches them. */
function movedPast(
  edits: readonly TextEdit[] | undefined,
  { rangeOffset, rangeLength, text }: vscode.TextDocumentContentChangeEvent,
): readonly TextEdit[] | undefined {
  if (edits?.some(({ start, end }) => start <= rangeOffset + rangeLength && rangeOffset <= end)) return undefined;
  const by = text.length - rangeLength;
  return edits?.map((edit) =>
    edit.end < rangeOffset ? edit : { ...edit, start: edit.start + by, end: edit.end + by },
  );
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
