import * as vscode from 'vscode';
import { problem } from '../../common/result';
import type { RunOutcome } from '../../run/types';
import { renamedUri } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import type { Services } from '../services';
import { RunNotices } from './notices';
import type { RunState, RunUpdate, StartOptions, ToolProvider } from './types';

/**
 * Owns the state of every file's run, and is the one place where a run starts. Commands, the preview and the panel only
 * call `start` and draw the state, so a run goes on while its views are hidden.
 */
export class Runs {
  private readonly updated = new vscode.EventEmitter<RunUpdate>();
  /** Fires for every streamed fragment, so a listener that draws should batch. */
  readonly onDidUpdate = this.updated.event;
  tools: ToolProvider = async (document) => (await import('../tools/provider')).toolsFor(this.services(), document);
  readonly notices = new RunNotices(this);
  private readonly stoppers = new Map<RunState, AbortController>();
  private readonly listeners = [
    vscode.workspace.onDidRenameFiles((rename) => {
      for (const state of this.stoppers.keys()) {
        const uri = renamedUri(state.uri, rename);
        if (uri) this.updated.fire({ state: Object.assign(state, { uri }) });
      }
    }),
    // Its name is given to the next new file.
    vscode.workspace.onDidCloseTextDocument((document) => document.isUntitled && this.forget(document.uri)),
  ];

  constructor(private readonly services: () => Services) {}

  get running(): RunState[] {
    return [...this.stoppers.keys()].filter((state) => state.running);
  }

  stateOf(uri: vscode.Uri): RunState | undefined {
    return [...this.stoppers.keys()].findLast((state) => state.uri.toString() === uri.toString());
  }

  /**
   * Resolves when the run ends. One that cannot start fails with the kind `setup`, and `opening` is not applied. If the
   * last run was a retry that got no reply, a plain Run or Step carries that retry on.
   */
  async start(document: vscode.TextDocument, options: StartOptions = {}): Promise<RunOutcome> {
    const { uri } = document;
    const last = this.stateOf(uri);
    if (last?.running) {
      const message = vscode.l10n.t('{0} is running already. Wait for it, or stop it.', chatNameOf(uri));
      if (!options.quiet)
        void this.notices.show(uri, 'Warning', message, [vscode.l10n.t('Stop'), 'chatfile.stop', uri]);
      return { status: 'failed', failure: problem('setup', message) };
    }
    this.forget(uri);
    const asksAfresh = options.opening ?? options.replacing ?? options.retry;
    const replacing = asksAfresh ? undefined : last?.replacing;
    const state: RunState = { uri, running: true, calls: new Map(), notes: [], replacing };
    const stopper = new AbortController();
    this.stoppers.set(state, stopper);
    this.updated.fire({ state });
    const { executeRun } = await import('./execute');
    return executeRun(this.services(), document, options, {
      state,
      signal: stopper.signal,
      announce: (event) => this.updated.fire({ state, event }),
    });
  }

  stop(uri: vscode.Uri): void {
    const state = this.stateOf(uri);
    if (state) this.stoppers.get(state)!.abort();
  }

  dispose(): void {
    for (const stopper of this.stoppers.values()) stopper.abort();
    vscode.Disposable.from(...this.listeners, this.notices, this.updated).dispose();
  }

  private forget(uri: vscode.Uri): void {
    const state = this.stateOf(uri);
    if (state && !state.running) this.stoppers.delete(state);
  }
}
