import * as vscode from 'vscode';
import { fingerprint } from '../../common/fingerprint';

/** For each document, the hashes of the texts that it had between two edits of one turn. */
const midTurnTexts = new WeakMap<vscode.TextDocument, Set<string>>();
let listener: vscode.Disposable | undefined;

/**
 * Makes Undo and Redo pass through the document's present text without stopping. An extension cannot join undo steps
 * in a document that has no visible editor, nor across a save, and a run needs both.
 */
export function markMidTurn(context: vscode.ExtensionContext, document: vscode.TextDocument): void {
  listener ??= vscode.workspace.onDidChangeTextDocument(carryOn, undefined, context.subscriptions);
  midTurnTexts.set(document, (midTurnTexts.get(document) ?? new Set<string>()).add(fingerprint(document.getText())));
}

function carryOn({ document, reason, contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (reason === undefined || contentChanges.length === 0) return;
  // The commands act on the active editor, whatever its document.
  if (vscode.window.activeTextEditor?.document !== document) return;
  if (!midTurnTexts.get(document)?.has(fingerprint(document.getText()))) return;
  void vscode.commands.executeCommand(reason === vscode.TextDocumentChangeReason.Undo ? 'undo' : 'redo');
}
