import * as vscode from 'vscode';
import type { Span } from '../../language/spans';
import type { FromPreview, Ready, TabName, ToPreview } from '../../view/protocol';
import { chatNameOf } from '../files/chat-names';
import { ChatFeed } from '../pages/chat-feed';
import { actOn } from '../pages/chat-intents';
import { FollowedFile } from '../pages/followed-file';
import { hostPage, tabIcon } from '../pages/page';
import { reveal } from '../reveal';
import type { Services } from '../services';
import { ScrollSync } from './scroll-sync';
import type { Tab, TabContext } from './tab';

type CreateTab = (services: Services, context: TabContext<unknown>) => Tab<never>;

const TABS: Partial<Record<TabName, () => Promise<CreateTab>>> = {
  request: async () => (await import('./request-tab')).createRequestTab,
  prompt: async () => (await import('../prompt/tab')).createPromptTab,
};

/** One file's preview. */
export class Preview {
  readonly followed: FollowedFile;
  private readonly post: (message: ToPreview) => void;
  private readonly listeners: vscode.Disposable;
  private feed: ChatFeed | undefined;
  private scroll: ScrollSync | undefined;
  private shownTab: { name: TabName; host?: Tab<never> } = { name: 'chat' };
  /** Asked for before the page was ready. */
  private firstTab: TabName | undefined;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
    document: vscode.TextDocument,
  ) {
    this.followed = new FollowedFile(document);
    panel.iconPath = tabIcon(services);
    this.post = hostPage<FromPreview, ToPreview>(services, panel.webview, {
      name: 'preview',
      title: vscode.l10n.t('Chat preview'),
      receive: (message) => this.receive(message),
    });
    this.nameFile();
    this.listeners = vscode.Disposable.from(
      this.followed,
      this.followed.onDidLose(() => void panel.dispose()),
      this.followed.onDidReplace(() => {
        this.nameFile();
        void this.startTab(this.shownTab.name);
      }),
      panel.onDidChangeViewState(() => this.feed?.refresh()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
        if (document !== this.followed.document || !panel.visible) return;
        this.shownTab.host?.cursorMoved?.(document.offsetAt(selection.active));
      }),
    );
  }

  showTab(tab: TabName): void {
    if (this.feed) this.post({ type: 'show-tab', tab });
    else this.firstTab = tab;
  }

  dispose(): void {
    for (const part of [this.listeners, this.feed, this.scroll, this.shownTab.host]) part?.dispose();
    this.shownTab = { name: 'chat' };
  }

  private receive(message: FromPreview | Ready): unknown {
    const { document, uri } = this.followed;
    switch (message.type) {
      case 'ready':
        return this.start();
      case 'scrolled':
        return this.scroll?.previewScrolled(message.place, message.fraction);
      case 'tab-shown':
        return this.startTab(message.tab);
      case 'tab':
        return message.tab === this.shownTab.name && this.shownTab.host?.receive(message.message as never);
      case 'run':
      case 'step':
      case 'stop':
      case 'retry':
        return vscode.commands.executeCommand(`chatfile.${message.type}`, uri);
      default:
        return actOn(message, {
          services: this.services,
          document,
          feed: this.feed!,
          reveal: (...args) => this.reveal(...args),
        });
    }
  }

  private start(): void {
    this.feed?.dispose();
    this.scroll?.dispose();
    this.nameFile();
    this.feed = new ChatFeed(this.services, this.followed, {
      post: this.post,
      isVisible: () => this.panel.visible,
      isCovered: () => this.shownTab.name === 'prompt',
      onVersion: () => {
        this.scroll!.versionSent();
        this.shownTab.host?.refresh();
      },
    });
    this.scroll = new ScrollSync(this.followed, this.feed, this.post);
    this.feed.refresh();
    if (this.firstTab) this.showTab(this.firstTab);
    this.firstTab = undefined;
  }

  private nameFile(): void {
    this.panel.title = vscode.l10n.t('Preview {0}', chatNameOf(this.followed.uri));
    this.post({ type: 'file', uri: this.followed.uri.toString() });
  }

  private async startTab(name: TabName): Promise<void> {
    this.shownTab.host?.dispose();
    const shown: typeof this.shownTab = (this.shownTab = { name });
    const create = await TABS[name]?.();
    if (!create || shown !== this.shownTab) return;
    shown.host = create(this.services, {
      document: this.followed.document,
      post: (message) => shown === this.shownTab && this.post({ type: 'tab', tab: name, message }),
      reveal: (range) => void this.reveal(range, true),
    });
    shown.host.refresh();
  }

  private async reveal(range: Span, preserveFocus: boolean): Promise<void> {
    this.scroll?.ignoreEcho();
    // The file must not open over the preview.
    const viewColumn = this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    await reveal(this.followed.document, range, { preserveFocus, viewColumn });
    this.scroll?.ignoreEcho();
  }
}
