import type * as vscode from 'vscode';
import type { Range } from '../../json/parse';

export interface TabContext<Out> {
  document: vscode.TextDocument;
  post(message: Out): void;
  /** Selects a range of offsets in the file. */
  reveal(range: Range): void;
}

/** The host's side of a tab. It lives while the tab shows, and always starts with an empty page. */
export interface Tab<In> extends vscode.Disposable {
  /** Called at once, and after each edit. */
  refresh(): void;
  cursorMoved?(offset: number): void;
  receive(message: In): void;
}
