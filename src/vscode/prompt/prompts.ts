import * as vscode from 'vscode';
import { memoize } from '../../common/memo';
import type { Model } from '../../prompt/source/types';
import type { Drawing, PageState, PromptSummary, PromptUpdate } from '../../view/prompt/types';
import { analysisOf, type Analysis, type Thread } from '../analysis/analysis';
import type { Services } from '../services';

interface Followed {
  /** The chat's stamp, the epoch and the redraw that `update` is for. */
  stamp?: string;
  update?: PromptUpdate;
  busy?: Promise<unknown>;
  asWritten: boolean;
  redraws: number;
  page?: PromptPage;
}

/** A Prompt tab. Its rows come back with each render, so that a keystroke makes one trip to the thread. */
interface PromptPage {
  state(): PageState;
  draw(summary: PromptSummary, drawing: Drawing): void;
}

export const promptsOf = memoize((services: Services) => {
  const prompts = new Prompts(analysisOf(services));
  services.context.subscriptions.push(prompts);
  return prompts;
});

/** One render of each version of a file, on a thread, for the tab, the status bar and the hints alike. */
class Prompts {
  private readonly changed = new vscode.EventEmitter<void>();
  /** A prompt may differ although its chat's text is the same, such as after an edit to its template. */
  readonly onDidChange = this.changed.event;
  /** What servers have said of their models, by base URL. */
  readonly servers = new Map<string, Model>();

  private readonly followed = new WeakMap<vscode.TextDocument, Followed>();
  private readonly listeners: vscode.Disposable;
  private epoch = 0;

  constructor(private readonly analysis: Analysis) {
    this.listeners = vscode.Disposable.from(
      analysis.onDidRevise((document) => this.followed.has(document) && this.changed.fire()),
      // A run may have downloaded a template, or been allowed to read one.
      analysis.services.runs.onDidUpdate(({ event }) => event?.type === 'request' && this.invalidate()),
    );
  }

  get api(): Thread['api'] {
    return this.analysis.slow.api;
  }

  /** Waits until the thread has the document's present version. Versions typed meanwhile are skipped. */
  async current(document: vscode.TextDocument): Promise<PromptUpdate> {
    const state = this.stateOf(document);
    while (state.busy) await state.busy;
    const stamp = `${this.analysis.stampOf(document)} ${this.epoch} ${state.redraws}`;
    if (state.update && state.stamp === stamp) return state.update;
    const updating = this.update(document, state);
    state.busy = updating.catch(() => undefined).then(() => (state.busy = undefined));
    const update = await updating;
    Object.assign(state, { stamp, update });
    return update;
  }

  /** Draws each render of the document on the page. */
  drawOn(document: vscode.TextDocument, page: PromptPage): vscode.Disposable {
    const state = Object.assign(this.stateOf(document), { page });
    return new vscode.Disposable(() => state.page === page && Object.assign(state, { page: undefined }));
  }

  /** Renders the document again though nothing has changed, for a page that wants other rows. */
  redraw(document: vscode.TextDocument): Promise<PromptUpdate> {
    this.stateOf(document).redraws++;
    return this.current(document);
  }

  showAsWritten(document: vscode.TextDocument, on: boolean): void {
    this.stateOf(document).asWritten = on;
    this.invalidate();
  }

  invalidate(): void {
    this.epoch++;
    this.changed.fire();
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.changed).dispose();
  }

  private stateOf(document: vscode.TextDocument): Followed {
    if (!this.followed.has(document)) this.followed.set(document, { asWritten: false, redraws: 0 });
    return this.followed.get(document)!;
  }

  private async update(document: vscode.TextDocument, state: Followed): Promise<PromptUpdate> {
    const { page, asWritten } = state;
    const snapshot = this.analysis.snapshotOf(document);
    const update = await this.api.renderPrompt({ ...snapshot, asWritten, servers: this.servers, page: page?.state() });
    if (page === state.page && update.drawing) page?.draw(update.summary, update.drawing);
    return update;
  }
}
