import * as vscode from 'vscode';
import type { DocumentsApi } from '../../documents/worker-api';
import { withWorker, type WorkerClient } from '../worker-client';

type Report = (message: string, increment: number) => void;

/** Runs a job behind a notification with a Cancel button. A cancelled job gives `undefined`. */
export function onThread<Value>(
  title: string,
  job: (api: WorkerClient<DocumentsApi>['api'], report: Report) => Promise<Value>,
): Thenable<Value | undefined> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const report: Report = (message, increment) => progress.report({ message, increment });
    return withWorker<DocumentsApi, Value>('documents', (api) => job(api, report), token);
  });
}
