import * as vscode from 'vscode';
import { chatDocumentFor, visibleChat } from '../chat-document';
import type { Services } from '../services';
import { registerRunLenses } from './lenses';
import { registerRunStatus } from './status';

export function registerRun(services: Services): void {
  const { command, log, runs } = services;
  const onChat = (id: string, act: (document: vscode.TextDocument) => unknown): void =>
    command(id, async (argument?: unknown) => {
      const document = await chatDocumentFor(argument);
      return document && act(document);
    });
  onChat('chatfile.run', (document) => runs.start(document));
  onChat('chatfile.step', (document) => runs.start(document, { step: true }));
  onChat('chatfile.retry', async (document) => (await import('./retry')).retry(runs, document));
  onChat('chatfile.replay', async (document) => (await import('./replay')).replayRecording(runs, document));
  command('chatfile.stop', (argument?: unknown) => {
    const uri = argument instanceof vscode.Uri ? argument : visibleChat()?.uri;
    if (uri && runs.stateOf(uri)?.running) runs.stop(uri);
    // From the palette, the run that is meant may be in a file that is not on screen.
    else if (!(argument instanceof vscode.Uri)) for (const state of runs.running) runs.stop(state.uri);
  });
  command('chatfile.showLog', () => log.show());
  registerRunLenses(services);
  registerRunStatus(services);
}
