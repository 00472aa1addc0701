import * as vscode from 'vscode';
import { memoize } from '../../common/memo';
import type { Result } from '../../common/result';
import type { CheckView } from '../../view/types';
import type { Services } from '../services';

export const checksOf = memoize((services: Services) => {
  const checks = new Checks();
  services.context.subscriptions.push(checks);
  return checks;
});

interface Check {
  view: CheckView;
  stopper: AbortController;
}

export type CheckWork = (
  signal: AbortSignal,
  report: (done: number, total: number) => void,
) => Promise<Result<unknown>>;

/** The slow check of an answer that each chat has under way, or the failure of its last. Every page of the chat shows it. */
class Checks {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  readonly onDidChange = this.changed.event;
  private readonly checks = new Map<vscode.TextDocument, Check>();
  private readonly listener = vscode.workspace.onDidCloseTextDocument(
    (document) => document.isClosed && this.stop(document),
  );

  viewOf(document: vscode.TextDocument): CheckView | undefined {
    return this.checks.get(document)?.view;
  }

  /** Gives `undefined` if the check was stopped, or another is under way. */
  async run(
    document: vscode.TextDocument,
    about: Pick<CheckView, 'kind' | 'pointer'>,
    work: CheckWork,
  ): Promise<Result<unknown> | undefined> {
    const present = this.viewOf(document);
    if (present && !present.failure) return undefined;
    const stopper = new AbortController();
    const show = (view: Partial<CheckView> | undefined): void => {
      if (stopper.signal.aborted) return;
      if (view) this.checks.set(document, { stopper, view: { ...about, done: 0, total: 0, ...view } });
      else this.checks.delete(document);
      this.changed.fire(document);
    };
    show({});
    let result: Result<unknown> | undefined;
    try {
      result = await work(stopper.signal, (done, total) => show({ done, total }));
      return stopper.signal.aborted ? undefined : result;
    } finally {
      show(result && !result.ok ? { failure: { kind: result.kind, message: result.message } } : undefined);
    }
  }

  /** It also dismisses a failure. */
  stop(document: vscode.TextDocument): void {
    this.checks.get(document)?.stopper.abort();
    if (this.checks.delete(document)) this.changed.fire(document);
  }

  dispose(): void {
    for (const { stopper } of this.checks.values()) stopper.abort();
    vscode.Disposable.from(this.listener, this.changed).dispose();
  }
}
