import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { RunOutcome } from '../../run/types';
import { recordingPathOf } from '../../testing/recording';
import { fileNameOf } from '../chat-document';
import { notify } from '../notify';
import type { Runs } from './registry';

export function hasRecording(uri: vscode.Uri): boolean {
  return existsSync(recordingPathOf(uri.fsPath));
}

/** A finished chat gives up its answer for the recorded one, so the recording is looked for first. */
export async function replayRecording(runs: Runs, document: vscode.TextDocument): Promise<RunOutcome | undefined> {
  if (hasRecording(document.uri)) return runs.retry(document, { replay: true });
  const message = vscode.l10n.t(
    '{0} has no recording. Make one in the Testing view, or with: chatfile test --record',
    fileNameOf(document.uri),
  );
  void notify('Information', message);
  return undefined;
}
