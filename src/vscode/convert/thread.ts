import * as vscode from 'vscode';
import type { ConvertApi } from '../../convert/worker-api';
import { withWorker, type WorkerClient } from '../worker-client';

export type Converter = WorkerClient<ConvertApi>['api'];

export function withConverter<Value>(
  job: (converter: Converter) => Promise<Value>,
  token?: vscode.CancellationToken,
): Promise<Value | undefined> {
  return withWorker<ConvertApi, Value>('convert', job, token);
}

export function showingProgress<Value>(work: Promise<Value>): Thenable<Value> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Converting') },
    () => work,
  );
}
