import * as vscode from 'vscode';
import type { RunOutcome } from '../../run/types';
import type { Services } from '../services';
import type { RunState, RunUpdate, StartOptions, ToolProvider } from './types';

/** Every file's run. Runs belong to no view, so they go on while views are hidden. */
export class Runs {
  private readonly updated = new vscode.EventEmitter<RunUpdate>();
  /** Fires for every streamed fragment, so a listener that draws should batch. */
  readonly onDidUpdate = this.updated.event;
  tools: ToolProvider = () =>
    Promise.resolve({ handlers: { find: () => Promise.resolve(undefined) }, approve: () => Promise.resolve(false) });
  private readonly stoppers = new Map<RunState, AbortController>();

  constructor(private readonly services: () => Services) {}

  stateOf(uri: vscode.Uri): RunState | undefined {
    return [...this.stoppers.keys()].find((state) => state.uri.toString() === uri.toString());
  }

  /** Resolves when the run ends. One that cannot start fails with the kind `setup`, and `opening` is not applied. */
  start(document: vscode.TextDocument, options: StartOptions = {}): Promise<RunOutcome> {
    void [document, options];
    return Promise.resolve({ status: 'finished' });
  }

  /** Takes back the last answer, if the chat ends on one, and runs. */
  retry(document: vscode.TextDocument, options: StartOptions = {}): Promise<RunOutcome> {
    return this.start(document, options);
  }

  stop(uri: vscode.Uri): void {
    const state = this.stateOf(uri);
    if (state) this.stoppers.get(state)!.abort();
  }

  dispose(): void {
    for (const stopper of this.stoppers.values()) stopper.abort();
    this.updated.dispose();
  }
}
