import * as vscode from 'vscode';
import { holds } from '../chat-document';

let copies: vscode.Uri | undefined;

/** Sets, and gives, the writable folder that examples are copied to. */
export function keepCopiesIn({ globalStorageUri }: vscode.ExtensionContext): vscode.Uri {
  // On the desktop the storage address has a scheme of its own, which tools could not read.
  return (copies = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'examples'));
}

/** A copy lies outside the workspace, yet the files beside it came from us. */
export function isExampleCopy(uri: vscode.Uri): boolean {
  return copies !== undefined && holds(copies, uri);
}

/** A copy runs from its recording until the user selects an endpoint for it. */
export function isReplayedExample({ globalState }: vscode.ExtensionContext, uri: vscode.Uri): boolean {
  return isExampleCopy(uri) && !globalState.get(liveKey(uri));
}

export async function goLive({ globalState }: vscode.ExtensionContext, uri: vscode.Uri): Promise<void> {
  if (isExampleCopy(uri)) await globalState.update(liveKey(uri), true);
}

function liveKey(uri: vscode.Uri): string {
  return `live:${uri.toString()}`;
}
