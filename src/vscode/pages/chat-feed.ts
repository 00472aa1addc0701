import * as vscode from 'vscode';
import type { ChatUpdate, EditForm, FileUpdate, Wanted } from '../../view/protocol';
import { RunPresenter } from '../../view/run';
import type { ChatSummary, CheckView } from '../../view/types';
import { analysisOf, type Analysis, type Thread } from '../analysis/analysis';
import { checksOf } from '../claims/checks';
import type { RunState } from '../run/types';
import type { Services } from '../services';
import { isLarge, type FollowedFile } from './followed-file';
import { runView } from './run-view';

/** About thirty updates a second, however fast tokens come. */
const STREAM_MS = 33;
/** A large file is copied whole to its thread, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 150;

let pages = 0;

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
  /** Names this page in questions to `api`, which answers them for the version that the page shows. */
  readonly page = ++pages;
  /** These two are about that version too. */
  summary: ChatSummary | undefined;
  problem: FileUpdate['problem'];

  private readonly analysis: Analysis;
  private readonly runPresenter = new RunPresenter();
  private shown: { document: vscode.TextDocument; stamp: number } | undefined;
  private shownRun: RunState | undefined;
  private shownCheck: CheckView | undefined;
  private typingTimer: NodeJS.Timeout | undefined;
  private streamTimer: NodeJS.Timeout | undefined;
  private isFileDue = true;
  private areRowsDue = false;
  private isDue = false;
  private isBusy = false;
  private isDisposed = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly followed: FollowedFile,
    private readonly options: FeedOptions,
  ) {
    this.analysis = analysisOf(services);
    const isOurs = (uri: vscode.Uri): boolean => uri.toString() === followed.uri.toString();
    this.listeners = vscode.Disposable.from(
      followed.onDidChange(() => {
        clearTimeout(this.typingTimer);
        const waits = isLarge(followed.document) || options.isCovered?.();
        this.typingTimer = setTimeout(() => this.refresh(), waits ? TYPING_PAUSE_MS : 0);
      }),
      this.analysis.onDidRevise((document) => document === followed.document && this.refresh()),
      checksOf(services).onDidChange((document) => document === followed.document && this.refresh()),
      services.runs.onDidUpdate(({ state, event }) => {
        if (!isOurs(state.uri) && state !== this.shownRun) return;
        if (event?.type !== 'text' && event?.type !== 'call-fragment') return this.refresh();
        this.runPresenter.hear(state.partial, event);
        this.streamTimer ??= setTimeout(() => void this.send(), STREAM_MS);
      }),
    );
  }

  get api(): Thread['api'] {
    return this.analysis.quick.api;
  }

  async want(wanted: Wanted): Promise<void> {
    this.areRowsDue = true;
    await Promise.all([this.api.wantRows(this.page, wanted), this.send()]);
  }

  async followForms(forms: EditForm[]): Promise<void> {
    this.areRowsDue = true;
    await Promise.all([this.api.followForms(this.page, forms), this.send()]);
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
    // The thread has been ended already if the window is closing.
    this.analysis.quick.runningApi?.closePage(this.page).catch(() => undefined);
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
    const stamp = this.analysis.stampOf(document);
    const isNew = this.isFileDue && (document !== this.shown?.document || stamp !== this.shown.stamp);
    const snapshot = isNew ? this.analysis.snapshotOf(document) : undefined;
    // A streaming reply changes nothing in the file, so it does not wait for a thread that may be busy.
    const asksThread = isNew || this.areRowsDue;
    this.isDue = this.isFileDue = this.areRowsDue = false;
    if (isNew) this.shown = { document, stamp };
    // The run is read at the same instant as the file, so that a reply is in one of them, and never in neither.
    const state = this.services.runs.stateOf(uri);
    const [run, reply] = [state && runView(state, stamp), state?.partial];
    const ofFile: FileUpdate = asksThread ? await this.api.updatePage(this.page, snapshot) : {};
    if (this.isDisposed) return;
    const summary = (this.summary = ofFile.summary ?? this.summary!);
    if (ofFile.problem !== undefined) this.problem = ofFile.problem;
    // An ended run's failure and partial text are about the chat as it left it, and go when messages come or go.
    const applies = run?.running || state?.messagesAtEnd === summary.messageCount;
    this.shownRun = state;
    const check = checksOf(this.services).viewOf(document);
    const ofCheck = check === this.shownCheck ? {} : { check: check ?? null };
    this.shownCheck = check;
    const parts = {
      ...ofFile,
      ...ofCheck,
      ...this.runPresenter.update(applies ? run : undefined, applies ? reply : undefined, summary),
    };
    if (isNew || Object.keys(parts).length > 0)
      this.options.post({ type: 'update', version: this.shown!.stamp, ...parts });
    if (isNew) this.options.onVersion();
  }
}
