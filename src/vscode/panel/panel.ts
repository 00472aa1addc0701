import * as vscode from 'vscode';
import { readChat } from '../../chat/read';
import { toJson } from '../../json/value';
import type { FromPanel, PanelHeader, Ready, ToPanel } from '../../view/protocol';
import type { SettingsView } from '../../view/types';
import { holds } from '../chat-document';
import { chatNameOf, isScratch } from '../files/chat-names';
import { isReplayedExample } from '../files/example-copies';
import { listenForMoves, type Rename } from '../moves/announce';
import { ChatFeed } from '../pages/chat-feed';
import { actOn } from '../pages/chat-intents';
import type { FollowedFile } from '../pages/followed-file';
import { hostPage } from '../pages/page';
import { reveal } from '../reveal';
import type { Services } from '../services';
import { Choice } from './choice';
import { Conversation } from './conversation';
import { moveOffers, type UndoOffers } from './undoable-edits';

const STEP_MODE_KEY = 'panel.stepMode';

interface Shown {
  /** Tells this showing's intents from those that were on their way when the chat was switched. */
  id: number;
  followed: FollowedFile;
  feed: ChatFeed;
  conversation: Conversation;
  sentHeader?: string;
}

/** The chat view in the activity bar. */
export class Panel {
  readonly choice: Choice;
  private page: { view: vscode.WebviewView; post: (message: ToPanel) => void; isReady: boolean } | undefined;
  private shown: Shown | undefined;
  private showings = 0;
  private readonly undoOffers: UndoOffers = new Map();
  private isFocusDue = false;
  /** The page keeps the drafts, and may not be loaded when a chat moves. */
  private readonly unsentMoves: Rename[] = [];

  constructor(private readonly services: Services) {
    this.choice = new Choice(services);
    services.context.subscriptions.push(
      { dispose: () => this.hide() },
      this.choice.onDidChange(() => (this.shown?.followed === this.choice.followed ? this.sendHeader() : this.show())),
      listenForMoves((rename) => {
        this.choice.followMove(rename);
        moveOffers(this.undoOffers, rename);
        // The editor may have shown the chat at its new address before it told of the move.
        if (this.shown && holds(rename.newUri, this.shown.followed.uri)) this.shown.conversation.showUndoOffer();
        this.unsentMoves.push(rename);
        this.sendMoves();
      }),
      services.endpoints.onDidChange(() => this.sendHeader()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendHeader()),
    );
  }

  attach(view: vscode.WebviewView): void {
    const post = hostPage<FromPanel & { id: number }, ToPanel>(this.services, view.webview, {
      name: 'panel',
      title: vscode.l10n.t('Chat'),
      receive: (message) => this.receive(message),
    });
    this.page = { view, post, isReady: false };
    view.onDidChangeVisibility(() => this.shown?.feed.refresh());
    view.onDidDispose(() => {
      if (this.page?.view !== view) return;
      this.hide();
      this.page = undefined;
    });
  }

  focusComposer(): void {
    this.isFocusDue = !this.shown;
    if (this.shown) this.page!.post({ type: 'focus' });
  }

  private get stepMode(): boolean {
    return this.services.context.workspaceState.get(STEP_MODE_KEY, false);
  }

  private show(): void {
    this.hide();
    const { page } = this;
    const { followed } = this.choice;
    if (!page?.isReady || !followed) return;
    const id = ++this.showings;
    // That a text was used matters to its draft, form or card even after the panel has moved on.
    const post = (message: ToPanel): void => {
      if (this.page === page && (this.shown?.id === id || ['sent', 'taken'].includes(message.type))) page.post(message);
    };
    const feed = new ChatFeed(this.services, followed, {
      post,
      isVisible: () => page.view.visible,
      onVersion: () => this.sendHeader(),
    });
    const conversation = new Conversation(this.services, followed, {
      post,
      isInSight: () =>
        this.page?.view.visible === true && this.choice.followed?.uri.toString() === followed.uri.toString(),
      undoOffers: this.undoOffers,
      formAt: (pointer) => feed.api.openForm(feed.page, pointer),
      isStepMode: () => this.stepMode,
      fork: (text) => this.choice.fork(followed.uri, text),
    });
    this.shown = { id, followed, feed, conversation };
    post({ type: 'show', id, uri: followed.uri.toString() });
    conversation.showUndoOffer();
    feed.refresh();
    if (this.isFocusDue) this.focusComposer();
  }

  private hide(): void {
    this.shown?.feed.dispose();
    this.shown?.conversation.dispose();
    this.shown = undefined;
  }

  private sendMoves(): void {
    if (!this.page?.isReady) return;
    for (const { oldUri, newUri } of this.unsentMoves.splice(0))
      this.page.post({ type: 'moved', from: oldUri.toString(), to: newUri.toString() });
  }

  private sendHeader(): void {
    const { shown } = this;
    if (!shown?.feed.summary) return;
    const header = this.headerOf(shown.followed.uri, shown.feed.summary.settings);
    if (JSON.stringify(header) !== shown.sentHeader) this.page!.post({ type: 'header', header });
    shown.sentHeader = JSON.stringify(header);
  }

  private headerOf(uri: vscode.Uri, settings: SettingsView): PanelHeader {
    const target = this.services.endpoints.resolve(
      readChat(toJson({ endpoint: settings.endpoint, model: settings.model })),
    );
    const { name: endpoint, model } = isReplayedExample(this.services.context, uri)
      ? { name: vscode.l10n.t('Replays a recording'), model: undefined }
      : target.ok
        ? target.value
        : { name: settings.endpoint, model: settings.model };
    return {
      name: chatNameOf(uri),
      isScratch: isScratch(uri),
      isPinned: this.choice.isPinned,
      stepMode: this.stepMode,
      isTrusted: vscode.workspace.isTrusted,
      settings: { ...settings, endpoint, model },
    };
  }

  private async receive(message: (FromPanel & { id: number }) | Ready): Promise<unknown> {
    if (message.type === 'ready') {
      this.page!.isReady = true;
      this.sendMoves();
      return this.show();
    }
    if (message.id !== this.shown?.id) return;
    const { followed, feed, conversation } = this.shown;
    const { document } = followed;
    if (
      message.type === 'command' &&
      ['selectEndpoint', 'findLocalServers', 'useEmbeddedModel'].includes(message.command)
    ) {
      // The first endpoint that someone sets up here is meant for their next scratch chat too.
      const isFirst = !feed.summary?.settings.endpoint && !this.services.endpoints.defaultName;
      if (isFirst && isScratch(document.uri))
        return vscode.commands.executeCommand(`chatfile.${message.command}`, 'default');
    }
    if (message.type === 'answer-command' && message.command === 'addCitations')
      return conversation.addCitations(message.pointer);
    switch (message.type) {
      case 'scrolled':
        return;
      case 'follow-forms':
        return feed.followForms(message.forms);
      case 'toggle-pin':
        return this.choice.togglePin();
      case 'toggle-step-mode':
        await this.services.context.workspaceState.update(STEP_MODE_KEY, !this.stepMode);
        return this.sendHeader();
      case 'open-file':
        return reveal(document, { start: 0, end: 0 });
      case 'want':
      case 'reveal':
      case 'reveal-problem':
      case 'open-source':
      case 'open-origin':
      case 'answer-command':
      case 'stop-check':
      case 'copy':
      case 'command':
        return actOn(message, {
          services: this.services,
          document,
          feed,
          // Someone who chats without the JSON is not shown it unasked.
          reveal: async (target, isAside) => {
            const isVisible = vscode.window.visibleTextEditors.some((editor) => editor.document === document);
            if (isVisible || !isAside) await reveal(document, target, { preserveFocus: isAside });
          },
        });
      default:
        return conversation.receive(message);
    }
  }
}
