import * as vscode from 'vscode';
import type { SearchFolder } from '../../documents/search';
import type { DocumentsApi } from '../../documents/worker-api';
import { WorkerClient } from '../worker-client';

/** How long the indexes stay in memory after the last search. */
const IDLE_MS = 30 * 60_000;

const worker = new WorkerClient<DocumentsApi>('documents');
let idleTimer: NodeJS.Timeout | undefined;
let lastId = 0;

export const searchInWorker: SearchFolder = async (request, signal) => {
  const id = ++lastId;
  const stop = (): void => void worker.api.stopSearch(id).catch(() => {});
  signal.addEventListener('abort', stop);
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => worker.terminate(), IDLE_MS).unref();
  const title = vscode.l10n.t('Indexing {0}', vscode.workspace.asRelativePath(request.root));
  try {
    return await vscode.window.withProgress({ title, location: vscode.ProgressLocation.Window }, () =>
      worker.api.search(id, request),
    );
  } finally {
    signal.removeEventListener('abort', stop);
  }
};
