import * as vscode from 'vscode';
import type { DocumentsApi } from '../../documents/worker-api';
import { WorkerClient, WorkerTerminated } from '../worker-client';

type Report = (message: string, increment: number) => void;

/** Runs a job on a thread of its own, so that Cancel stops it even inside a file. A cancelled job gives `undefined`. */
export function onThread<Value>(
  title: string,
  job: (api: WorkerClient<DocumentsApi>['api'], report: Report) => Promise<Value>,
): Thenable<Value | undefined> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const worker = new WorkerClient<DocumentsApi>('documents');
    token.onCancellationRequested(() => worker.terminate());
    try {
      return await job(worker.api, (message, increment) => progress.report({ message, increment }));
    } catch (error) {
      if (error instanceof WorkerTerminated || token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      worker.dispose();
    }
  });
}
