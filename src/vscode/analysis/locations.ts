import path from 'node:path';
import * as vscode from 'vscode';
import type { Position } from '../../common/lines';
import { memoize } from '../../common/memo';
import type { Span, SpanEdit } from '../../language/spans';
import { contains } from '../../trust/paths';
import { toEditorRange } from '../chat-document';
import { toWorkspaceEdit } from '../edit';
import { realPathOf } from '../prompt/access';
import { foldersOnDisk } from '../scope';

const realFolderOf = memoize(realPathOf);

/**
 * The address by which the editor knows a file. The loader resolves links, and in a workspace that was opened through
 * one, the real path would open the same file a second time.
 */
export function uriOf(file: string): vscode.Uri {
  const folder = foldersOnDisk().find((each) => contains(realFolderOf(each), file));
  return vscode.Uri.file(folder ? path.join(folder.fsPath, path.relative(realFolderOf(folder), file)) : file);
}

export function toPosition({ line, column }: Position): vscode.Position {
  return new vscode.Position(line - 1, column - 1);
}

/** `document` is the chat that the span was found for. */
export function toLocation(document: vscode.TextDocument, span: Span): vscode.Location {
  if (!span.elsewhere) return new vscode.Location(document.uri, toEditorRange(document, span));
  const { file, from, to } = span.elsewhere;
  return new vscode.Location(uriOf(file), new vscode.Range(toPosition(from), toPosition(to)));
}

/** As `toWorkspaceEdit`, for edits that may lie in the files that a chat shares. */
export function editAcrossFiles(document: vscode.TextDocument, edits: readonly SpanEdit[]): vscode.WorkspaceEdit {
  const workspaceEdit = toWorkspaceEdit(
    document,
    edits.filter(({ elsewhere }) => !elsewhere),
  );
  for (const edit of edits.filter(({ elsewhere }) => elsewhere)) {
    const { uri, range } = toLocation(document, edit);
    workspaceEdit.replace(uri, range, edit.text);
  }
  return workspaceEdit;
}
