import * as vscode from 'vscode';
import type { ToChat } from '../../view/protocol';
import type { Place } from '../../view/types';
import type { ChatFeed } from '../pages/chat-feed';
import type { FollowedFile } from '../pages/followed-file';

/** How long the editor's reports of a scroll that the user did not make keep coming. */
const ECHO_MS = 400;

/** Keeps the editor and the preview on the same turn. */
export class ScrollSync {
  private echoUntil = 0;
  private hasVersion = false;
  private isEditUnsent = false;
  /** The cursor moved in text that the page does not have yet. */
  private isCursorDue = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly followed: FollowedFile,
    private readonly feed: ChatFeed,
    private readonly post: (message: ToChat) => void,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        if (textEditor.document === followed.document && Date.now() > this.echoUntil)
          void this.followScroll(textEditor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
        if (textEditor.document !== followed.document || (kind !== Keyboard && kind !== Mouse)) return;
        this.isCursorDue = this.isEditUnsent;
        if (!this.isCursorDue) void this.followCursor(textEditor);
      }),
      // An edit changes the visible range too, and a run's edits must not pull the preview away from its answer.
      followed.onDidChange(() => {
        this.isEditUnsent = true;
        this.ignoreEcho();
      }),
    );
  }

  versionSent(): void {
    const { editor, hasVersion, isCursorDue } = this;
    this.hasVersion = true;
    this.isEditUnsent = this.isCursorDue = false;
    if (editor && !hasVersion) void this.followScroll(editor);
    else if (editor && isCursorDue) void this.followCursor(editor);
  }

  ignoreEcho(): void {
    this.echoUntil = Date.now() + ECHO_MS;
  }

  async previewScrolled(place: Place | 'top', fraction: number): Promise<void> {
    const range = place === 'top' ? { start: 0, end: 0 } : await this.feed.api.rangeOfRow(this.feed.page, place);
    if (!range) return;
    const { line } = this.followed.document.positionAt(range.start + (range.end - range.start) * fraction);
    // Putting the first line at the very top would scroll the actions above it out of sight.
    if (line === 0 && this.editor?.visibleRanges[0]?.start.line === 0) return;
    this.ignoreEcho();
    this.editor?.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get editor(): vscode.TextEditor | undefined {
    return vscode.window.visibleTextEditors.find(({ document }) => document === this.followed.document);
  }

  private async followScroll({ document, visibleRanges: [visible] }: vscode.TextEditor): Promise<void> {
    if (!this.hasVersion || !visible) return;
    const found =
      visible.start.line > 0 && (await this.feed.api.rowAt(this.feed.page, document.offsetAt(visible.start)));
    this.post({ type: 'scroll', ...(found || { place: 'top', fraction: 0 }) });
  }

  private async followCursor({ document, selection }: vscode.TextEditor): Promise<void> {
    const found = await this.feed.api.rowAt(this.feed.page, document.offsetAt(selection.active));
    if (found && found.fraction < 1) this.post({ type: 'scroll', place: found.place });
  }
}
