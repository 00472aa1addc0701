import * as vscode from 'vscode';
import type { ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { describePending } from '../../run/pending';
import { Presenter } from '../../view/presenter';
import type { ChatUpdate, Wanted } from '../../view/protocol';
import type { RunView } from '../../view/types';
import { chatFileOf } from '../chat-document';
import type { RunState } from '../run/types';
import type { Services } from '../services';
import type { FollowedFile } from './followed-file';
import { onDidAsk, questionFor } from './questions';

/** About thirty updates a second, however fast tokens come. */
const STREAM_MS = 33;
/** A file is parsed whole, so a large one waits for a pause in the typing: half a second at 5 MB. */
const CHARACTERS_PER_MS_OF_WAIT = 10_000;

export interface FeedOptions {
  post: (update: ChatUpdate) => void;
  isVisible: () => boolean;
  /** Called with each new version of the file, once the page has been sent it. */
  onFile: (file: ChatFile) => void;
}

/** Keeps one page up to date with one file and its run. A hidden page costs nothing until it shows again. */
export class ChatFeed {
  private readonly presenter = new Presenter();
  private shown: { file: ChatFile; version: number } | undefined;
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
        const wait = (this.shown?.file.json.text.length ?? 0) / CHARACTERS_PER_MS_OF_WAIT;
        this.typingTimer = setTimeout(() => this.refresh(), Math.min(wait, 1000));
      }),
      services.runs.onDidUpdate(({ state, event }) => {
        if (!isOurs(state.uri) && state !== this.shownRun) return;
        if (event?.type !== 'text' && event?.type !== 'call-fragment') return this.refresh();
        this.streamTimer ??= setTimeout(() => void this.send(), STREAM_MS);
      }),
      onDidAsk((uri) => isOurs(uri) && this.refresh()),
    );
  }

  /** The chat that the page shows, which is what its keys and pointers refer to. */
  get chat(): Chat | undefined {
    return this.presenter.chat;
  }

  want(wanted: Wanted): void {
    this.presenter.want(wanted);
    void this.send();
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
      this.services.log.error(error as Error);
    } finally {
      this.isBusy = false;
    }
  }

  private async sendOnce(): Promise<void> {
    this.isDue = false;
    const { document, uri } = this.followed;
    const before = this.shown?.file;
    if (this.isFileDue) this.shown = { file: chatFileOf(document), version: document.version };
    this.isFileDue = false;
    const shown = this.shown!;
    const lastRun = this.services.runs.stateOf(uri);
    const state = (this.shownRun = lastRun && stillApplies(lastRun, shown.file) ? lastRun : undefined);
    const update = await this.presenter.update({ ...shown, run: state && runView(state), reply: state?.partial });
    if (this.isDisposed) return;
    if (update) this.options.post(update);
    if (shown.file !== before) this.options.onFile(shown.file);
  }
}

const lengthsAtEnd = new WeakMap<RunState, number>();

/** A run's failure and partial text are about the chat as it left it, and go once messages are added or removed. */
function stillApplies(state: RunState, { json, chat }: ChatFile): boolean {
  if (state.running || json.problems.length > 0) return true;
  if (!lengthsAtEnd.has(state)) lengthsAtEnd.set(state, chat.messages.length);
  return lengthsAtEnd.get(state) === chat.messages.length;
}

function runView({ uri, running, calls, notes, waiting, outcome }: RunState): RunView {
  const pending = outcome?.status === 'pending' ? outcome.calls.map(describePending) : [];
  return {
    running,
    calls: [...calls].map(([ordinal, { ms }]) => ({ ordinal, ms })),
    notes: [...notes, ...pending],
    waiting,
    failure: outcome?.status === 'failed' ? outcome.failure : undefined,
    question: running ? questionFor(uri)?.view : undefined,
  };
}
