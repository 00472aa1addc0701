import type * as vscode from 'vscode';
import type { Span } from '../../language/spans';

export interface TabContext<Out> {
  document: vscode.TextDocument;
  post(message: Out): void;
  /** Selects a range in the file, or in one that it shares. */
  reveal(range: Span): void;
}

/** The host's side of a tab. It lives while the tab shows, and always starts with an empty page. */
export interface Tab<In> extends vscode.Disposable {
  /** Called at once, and after each edit. */
  refresh(): void;
  cursorMoved?(offset: number): void;
  receive(message: In): void;
}
