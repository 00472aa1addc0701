import * as vscode from 'vscode';
import { visibleChat } from '../chat-on-screen';
import type { Services } from '../services';
import { registerRunLenses } from './lenses';
import { registerRunStatus } from './status';

export function registerRun(services: Services): void {
  const { chatCommand, command, log, runs } = services;
  chatCommand('chatfile.run', (document) => runs.start(document));
  chatCommand('chatfile.step', (document) => runs.start(document, { step: true }));
  chatCommand('chatfile.retry', (document) => runs.start(document, { retry: true }));
  chatCommand('chatfile.replay', async (document) => (await import('./replay')).replayRecording(runs, document));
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
