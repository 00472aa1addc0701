import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { RunOutcome } from '../../run/types';
import { recordingPathOf } from '../../recording/recording';
import { chatNameOf } from '../files/chat-names';
import { notify } from '../notify';
import type { Runs } from './registry';

export function hasRecording(uri: vscode.Uri): boolean {
  return uri.scheme === 'file' && existsSync(recordingPathOf(uri.fsPath));
}

export async function replayRecording(runs: Runs, document: vscode.TextDocument): Promise<RunOutcome | undefined> {
  if (hasRecording(document.uri)) return runs.start(document, { retry: true, replay: true });
  const message = vscode.l10n.t(
    '{0} has no recording. Save it as a test, then choose Record Tests.',
    chatNameOf(document.uri),
  );
  void notify('Information', message);
  return undefined;
}
