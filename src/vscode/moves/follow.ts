// What follows a chat that is at its new place already.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Move } from '../../moves/relocation';
import { recordingPathOf } from '../../recording/recording';
import { analysisOf } from '../analysis/analysis';
import { tryToOpen } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import { editAndSave, reportUnchanged, type ChatEdit } from '../edit';
import { notify } from '../notify';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import type { Rename } from './announce';

/** After Save As. */
export async function followCopy(
  services: Services,
  source: vscode.TextDocument,
  copy: vscode.TextDocument,
): Promise<void> {
  const rename = { oldUri: source.uri, newUri: copy.uri };
  if (source.isUntitled) {
    // With no recording to hold them, the judge's verdicts were kept with the document.
    const analysis = analysisOf(services);
    Object.assign(analysis.notesOf(copy), analysis.notesOf(source));
    analysis.revise((document) => document === copy);
  } else if (scopeOf(source.uri).roots.length === 0) {
    // It came from another file system, where its paths did not lead to this disk.
    return;
  }
  await Promise.all([bringRecording(rename, 'copy'), rewriteOwnPaths(services, rename)]);
}

/** Gives whether there was a recording, and it is now beside the chat. One that is there already is never replaced. */
export async function bringRecording({ oldUri, newUri }: Rename, how: 'copy' | 'rename'): Promise<boolean> {
  if (oldUri.scheme !== 'file' || newUri.scheme !== 'file') return false;
  const [from, to] = [recordingOf(oldUri), recordingOf(newUri)];
  if (from.fsPath === to.fsPath || !existsSync(from.fsPath)) return false;
  try {
    await vscode.workspace.fs[how](from, to, { overwrite: false });
    return true;
  } catch (error) {
    const [old, taken] = [from, to].map((uri) => vscode.workspace.asRelativePath(uri));
    const message = existsSync(to.fsPath)
      ? vscode.l10n.t('The recording stays at {0}, because {1} exists already.', old!, taken!)
      : vscode.l10n.t('The recording stays at {0}: {1}', old!, (error as Error).message);
    void notify('Warning', message);
    return false;
  }
}

function recordingOf(chat: vscode.Uri): vscode.Uri {
  return vscode.Uri.file(recordingPathOf(chat.fsPath));
}

/** A run goes by the paths and sources that it started with, so a running chat is changed when its run ends. */
export async function rewriteOwnPaths(
  services: Services,
  { oldUri, newUri }: Rename,
  moves: Move[] = [],
): Promise<void> {
  const uri = await afterRun(services, newUri);
  const places = { before: scopeOf(oldUri), after: scopeOf(newUri), moves };
  for (;;) {
    const document = await tryToOpen(uri);
    if (!document) return;
    const text = document.getText();
    const { edits, withheld } = await analysisOf(services).quick.api.rewriteChat(text, places);
    let isOvertaken = false;
    const edit: ChatEdit = ({ json }) => {
      isOvertaken = json.text !== text;
      return isOvertaken ? [] : edits;
    };
    const isDone = edits.length === 0 || (await editAndSave(document, edit));
    if (isOvertaken) continue;
    if (!isDone) reportUnchanged(document);
    return reportWithheld(uri, withheld);
  }
}

/** Gives the chat's address by then. */
async function afterRun({ runs }: Services, uri: vscode.Uri): Promise<vscode.Uri> {
  const state = runs.stateOf(uri);
  while (state?.running) {
    await new Promise((resolve) => {
      const listener = runs.onDidUpdate(() => resolve(listener.dispose()));
    });
  }
  return state?.uri ?? uri;
}

export function reportWithheld(chat: vscode.Uri, paths: string[]): void {
  if (paths.length === 0) return;
  const message = vscode.l10n.t(
    '{0} still names {1}. You have not allowed it to read that, and the new path would need no approval. Change it yourself if you trust the chat.',
    chatNameOf(chat),
    paths.join(', '),
  );
  void notify('Warning', message);
}
