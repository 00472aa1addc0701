import * as vscode from 'vscode';
import type { ConvertApi } from '../../convert/worker-api';
import { WorkerClient, WorkerTerminated } from '../worker-client';

export type Converter = WorkerClient<ConvertApi>['api'];

/** Runs a job on a thread that lasts as long as it does. A cancelled job gives `undefined`. */
export async function withConverter<Value>(
  job: (converter: Converter) => Promise<Value>,
  token?: vscode.CancellationToken,
): Promise<Value | undefined> {
  const worker = new WorkerClient<ConvertApi>('convert');
  const listener = token?.onCancellationRequested(() => worker.terminate());
  try {
    return await job(worker.api);
  } catch (error) {
    if (error instanceof WorkerTerminated) return undefined;
    throw error;
  } finally {
    listener?.dispose();
    worker.dispose();
  }
}

export function showingProgress<Value>(work: Promise<Value>): Thenable<Value> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Converting') },
    () => work,
  );
}
