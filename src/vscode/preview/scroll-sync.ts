import * as vscode from 'vscode';
import type { ToChat } from '../../view/protocol';
import { placeAtOffset, rangeOfRow } from '../../view/scroll';
import type { Place } from '../../view/types';
import type { ChatFile } from '../../chat/read';
import type { FollowedFile } from '../pages/followed-file';

/** How long the editor's reports of a scroll that we caused keep coming. */
const ECHO_MS = 400;

/** Keeps the editor and the preview on the same turn. It uses the version that the page has, and so never parses. */
export class ScrollSync {
  private file: ChatFile | undefined;
  private echoUntil = 0;
  private hasTyped = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly followed: FollowedFile,
    private readonly post: (message: ToChat) => void,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        if (textEditor.document === followed.document && Date.now() > this.echoUntil) this.followScroll(textEditor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
        if (textEditor.document !== followed.document || (kind !== Keyboard && kind !== Mouse)) return;
        this.hasTyped = Date.now() < this.echoUntil;
        if (!this.hasTyped) this.followCursor(textEditor);
      }),
      // An edit changes the visible range too, and a run's edits must not pull the preview away from its answer.
      followed.onDidChange(() => this.ignoreEcho()),
    );
  }

  setFile(file: ChatFile): void {
    const isFirst = !this.file;
    if (isFirst || file.json.problems.length === 0) this.file = file;
    const { editor } = this;
    if (editor && isFirst) this.followScroll(editor);
    else if (editor && this.hasTyped) this.followCursor(editor);
    this.hasTyped = false;
  }

  ignoreEcho(): void {
    this.echoUntil = Date.now() + ECHO_MS;
  }

  previewScrolled(place: Place | 'top', fraction: number): void {
    const range = place === 'top' ? { start: 0, end: 0 } : this.file && rangeOfRow(this.file, place);
    if (!range) return;
    const position = this.followed.document.positionAt(range.start + (range.end - range.start) * fraction);
    this.ignoreEcho();
    this.editor?.revealRange(new vscode.Range(position.line, 0, position.line, 0), vscode.TextEditorRevealType.AtTop);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get editor(): vscode.TextEditor | undefined {
    return vscode.window.visibleTextEditors.find(({ document }) => document === this.followed.document);
  }

  private followScroll({ document, visibleRanges: [visible] }: vscode.TextEditor): void {
    if (!this.file || !visible) return;
    const found = visible.start.line > 0 && placeAtOffset(this.file, document.offsetAt(visible.start));
    this.post({ type: 'scroll', ...(found || { place: 'top', fraction: 0 }) });
  }

  private followCursor({ document, selection }: vscode.TextEditor): void {
    const found = this.file && placeAtOffset(this.file, document.offsetAt(selection.active));
    if (found && found.fraction < 1) this.post({ type: 'scroll', place: found.place });
  }
}
