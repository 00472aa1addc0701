import * as vscode from 'vscode';
import { createPresenter, type Presenter } from '../../view/presenter';
import type { ChatUpdate, FileUpdate, Wanted } from '../../view/protocol';
import { RunPresenter } from '../../view/run';
import type { ChatSummary } from '../../view/types';
import { chatFileOf } from '../chat-document';
import type { RunState } from '../run/types';
import type { Services } from '../services';
import { WorkerClient } from '../worker-client';
import { isLarge, type FollowedFile } from './followed-file';
import { runView } from './run-view';

/** About thirty updates a second, however fast tokens come. */
const STREAM_MS = 33;
/** A large file is copied whole to its thread, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 150;

export interface FeedOptions {
  post: (update: ChatUpdate) => void;
  isVisible: () => boolean;
  /** While a tab that follows typing by itself covers the chat, the chat waits for a pause, to keep out of its way. */
  isCovered?: () => boolean;
  /** Called for each new version of the file, once the page has been sent it. */
  onVersion: () => void;
}

/** Keeps one page up to date with one file and its run. A hidden page costs nothing until it shows again. */
export class ChatFeed {
  /** These three are about the version that the page shows. */
  presenter: Presenter | WorkerClient<Presenter>['api'] = createPresenter();
  summary: ChatSummary | undefined;
  problem: FileUpdate['problem'];

  private worker: WorkerClient<Presenter> | undefined;
  private readonly runPresenter = new RunPresenter();
  private wanted: Wanted = { documents: [], turns: [] };
  private shown: { document: vscode.TextDocument; version: number } | undefined;
  private shownRun: RunState | undefined;
  private typingTimer: NodeJS.Timeout | undefined;
  private streamTimer: NodeJS.Timeout | undefined;
  private isFileDue = true;
  private isDue = false;
  private isBusy = false;
  private isDisposed = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly options: FeedOptions,
  ) {
    const isOurs = (uri: vscode.Uri): boolean => uri.toString() === followed.uri.toString();
    this.listeners = vscode.Disposable.from(
      followed.onDidChange(() => {
        clearTimeout(this.typingTimer);
        this.typingTimer = setTimeout(() => this.refresh(), this.worker || options.isCovered?.() ? TYPING_PAUSE_MS : 0);
      }),
      services.runs.onDidUpdate(({ state, event }) => {
        if (!isOurs(state.uri) && state !== this.shownRun) return;
        if (event?.type !== 'text' && event?.type !== 'call-fragment') return this.refresh();
        this.runPresenter.hear(state.partial, event);
        this.streamTimer ??= setTimeout(() => void this.send(), STREAM_MS);
      }),
    );
  }

  async want(wanted: Wanted): Promise<void> {
    this.wanted = wanted;
    await Promise.all([this.presenter.want(wanted), this.send()]);
  }

  refresh(): void {
    this.isFileDue = true;
    void this.send();
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.typingTimer);
    clearTimeout(this.streamTimer);
    this.listeners.dispose();
    this.worker?.dispose();
  }

  private async send(): Promise<void> {
    clearTimeout(this.streamTimer);
    this.streamTimer = undefined;
    this.isDue = true;
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.isDue && !this.isDisposed && this.options.isVisible()) await this.sendOnce();
    } catch (error) {
      if (!this.isDisposed) this.services.log.error(error as Error);
    } finally {
      this.isBusy = false;
    }
  }

  private async sendOnce(): Promise<void> {
    const { document, uri } = this.followed;
    const isNew = this.isFileDue && (document !== this.shown?.document || document.version !== this.shown.version);
    this.isDue = this.isFileDue = false;
    if (isNew) this.shown = { document, version: document.version };
    // The run is read at the same instant as the file, so that a reply is in one of them, and never in neither.
    const state = this.services.runs.stateOf(uri);
    const [run, reply] = [state && runView(state), state?.partial];
    const ofFile = await (isNew ? this.read(document) : this.presenter.update());
    if (this.isDisposed) return;
    const summary = (this.summary = ofFile.summary ?? this.summary!);
    if (ofFile.problem !== undefined) this.problem = ofFile.problem;
    // An ended run's failure and partial text are about the chat as it left it, and go when messages come or go.
    const applies = run?.running || state?.messagesAtEnd === summary.messageCount;
    this.shownRun = state;
    const parts = {
      ...ofFile,
      ...this.runPresenter.update(applies ? run : undefined, applies ? reply : undefined, summary),
    };
    if (isNew || Object.keys(parts).length > 0)
      this.options.post({ type: 'update', version: this.shown!.version, ...parts });
    if (isNew) this.options.onVersion();
  }

  private async read(document: vscode.TextDocument): Promise<FileUpdate> {
    if (!this.worker && !isLarge(document)) return this.presenter.update(chatFileOf(document));
    const isMoving = !this.worker;
    this.presenter = (this.worker ??= new WorkerClient<Presenter>('presenter')).api;
    const [, update] = await Promise.all([
      isMoving && this.presenter.want(this.wanted),
      this.presenter.update(document.getText()),
    ]);
    return update;
  }
}
