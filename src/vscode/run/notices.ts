import * as vscode from 'vscode';
import { offer, takeIfTrue, type Level, type NextStep } from '../notify';
import type { Runs } from './registry';

/**
 * The notifications about a file's run, each of which holds only until that run moves on. An extension cannot close a
 * notification, so an outdated one is taken off the screen, and where it is still listed its buttons do nothing.
 */
export class RunNotices {
  /** For each one that has not been answered or closed, whether what it says still holds. */
  private readonly open = new Set<() => boolean>();
  private hiding: Thenable<unknown> | undefined;
  private readonly listener: vscode.Disposable;

  constructor(private readonly runs: Pick<Runs, 'stateOf' | 'onDidUpdate'>) {
    this.listener = runs.onDidUpdate(() => this.withdrawOutdated());
  }

  /** As `notify`, for a message about the file's run as it is now. */
  async show(uri: vscode.Uri, level: Level, text: string, ...steps: NextStep[]): Promise<void> {
    const state = this.runs.stateOf(uri);
    const { running, question } = state ?? {};
    // A rename ends it too, since its words and its buttons name the old address.
    const isTrue = (): boolean =>
      this.runs.stateOf(uri) === state && state?.running === running && (!question || state?.question === question);
    // The editor may still be hiding an older one, and would hide this with it.
    await this.hiding;
    if (!isTrue()) return;
    // One with no button leaves the screen by itself.
    if (steps.length > 0) this.open.add(isTrue);
    const takeStep = await offer(level, text, steps);
    this.open.delete(isTrue);
    await takeIfTrue(takeStep, isTrue);
  }

  dispose(): void {
    this.listener.dispose();
  }

  private withdrawOutdated(): void {
    const outdated = [...this.open].filter((isTrue) => !isTrue());
    for (const isTrue of outdated) this.open.delete(isTrue);
    // This hides any other notification too, and all stay listed under the status bar's bell.
    if (outdated.length > 0) this.hiding = vscode.commands.executeCommand('notifications.hideToasts');
  }
}
