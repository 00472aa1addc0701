import * as vscode from 'vscode';

/** Opens an address in the user's browser. Any other scheme could run a program or a command, and opens nothing. */
export async function openWebPage(address: string): Promise<boolean> {
  // The editor takes a string too, and only then leaves the escapes in a query as they are.
  return /^https?:\/\//.test(address) && vscode.env.openExternal(address as unknown as vscode.Uri);
}
