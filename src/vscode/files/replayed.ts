import type * as vscode from 'vscode';

const keyFor = (uri: vscode.Uri): string => `replayed:${uri.toString()}`;

/** A copy of an example runs from its recording until the user selects an endpoint for it. */
export function isReplayedExample({ globalState }: vscode.ExtensionContext, uri: vscode.Uri): boolean {
  return globalState.get(keyFor(uri)) === true;
}

export async function setReplayed(
  context: vscode.ExtensionContext,
  uri: vscode.Uri,
  isReplayed: boolean,
): Promise<void> {
  await context.globalState.update(keyFor(uri), isReplayed || undefined);
}
