import * as vscode from 'vscode';
import { memoize } from '../../common/memo';
import type { Model } from '../../prompt/source/types';
import type { Permission } from '../../trust/types';
import type { Drawing, PageState, PromptApi, PromptSummary, PromptUpdate } from '../../view/prompt/types';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { WorkerClient } from '../worker-client';
import { mayRead, unsavedFiles } from './access';
import { FileWatch } from './watch';

interface Followed {
  /** The text's version, the epoch and the redraw that `update` is for. */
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
  const prompts = new Prompts(services);
  services.context.subscriptions.push(prompts);
  return prompts;
});

/** One render of each version of a file, on a thread, for the tab, the status bar and the hints alike. */
class Prompts {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Something other than a chat's text has changed, such as its template. */
  readonly onDidChange = this.changed.event;
  /** What servers have said of their models, by base URL. */
  readonly servers = new Map<string, Model>();

  private readonly client = new WorkerClient<PromptApi>('prompt');
  private readonly followed = new Map<string, Followed>();
  private readonly permissions = new Map<string, Permission>();
  private readonly watch = new FileWatch(() => this.invalidate());
  private readonly listeners: vscode.Disposable;
  private epoch = 0;

  constructor(private readonly services: Services) {
    this.listeners = vscode.Disposable.from(
      services.endpoints.onDidChange(() => this.invalidate()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.invalidate()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.invalidate()),
      // A change of language also fires this, and the document's tab lives on.
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.forget(uri.toString())),
      // A run may have downloaded a template, or been allowed to read one.
      services.runs.onDidUpdate(({ event }) => event?.type === 'request' && this.invalidate()),
    );
  }

  get api(): WorkerClient<PromptApi>['api'] {
    return this.client.api;
  }

  /** Waits until the thread has the document's present version. Versions typed meanwhile are skipped. */
  async current(document: vscode.TextDocument): Promise<PromptUpdate> {
    const state = this.stateOf(document);
    while (state.busy) await state.busy;
    const stamp = `${document.version} ${this.epoch} ${state.redraws}`;
    if (state.update && state.stamp === stamp) return state.update;
    const updating = this.update(document, state);
    state.busy = updating.catch(() => undefined).then(() => (state.busy = undefined));
    const update = await updating;
    Object.assign(state, { stamp, update });
    this.watchFiles();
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
    vscode.Disposable.from(this.listeners, this.watch, this.client, this.changed).dispose();
  }

  private stateOf({ uri }: vscode.TextDocument): Followed {
    const key = uri.toString();
    return this.followed.get(key) ?? this.followed.set(key, { asWritten: false, redraws: 0 }).get(key)!;
  }

  private async update(document: vscode.TextDocument, state: Followed): Promise<PromptUpdate> {
    const { services, permissions } = this;
    const approved = [...permissions.values()]
      .filter((each) => mayRead(services, each))
      .map((each) => each.fingerprint);
    const { page } = state;
    const update = await this.api.update(document.uri.toString(), {
      text: document.getText(),
      scope: scopeOf(document.uri),
      definitions: services.endpoints.definitions,
      defaultEndpoint: services.endpoints.defaultName,
      asWritten: state.asWritten,
      approved,
      unsaved: unsavedFiles(),
      servers: this.servers,
      page: page?.state(),
    });
    if (page === state.page && update.drawing) page?.draw(update.summary, update.drawing);
    // The thread cannot look up approvals, so it is asked again if one that it lacked has been given.
    for (const permission of update.permissions) permissions.set(permission.fingerprint, permission);
    return update.permissions.some((each) => mayRead(services, each)) ? this.update(document, state) : update;
  }

  private forget(key: string): void {
    if (!this.followed.delete(key)) return;
    this.watchFiles();
    this.api.close(key).catch((error: Error) => this.services.log.error(error));
  }

  private watchFiles(): void {
    this.watch.follow([...this.followed.values()].flatMap(({ update }) => update?.files ?? []));
  }
}
