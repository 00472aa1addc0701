import * as vscode from 'vscode';

/**
 * Writes a whole file, or nothing, and throws with a message for the user. Unless `mayReplace`, the name must be free.
 * A virtual file system is left to its provider.
 */
export async function writeFile(uri: vscode.Uri, text: string, { mayReplace = false } = {}): Promise<void> {
  if (uri.scheme !== 'file') return vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  const { createFile, replaceFile } = await import('../../files/write');
  const written = await (mayReplace ? replaceFile : createFile)(uri.fsPath, text);
  if (!written.ok) throw new Error(written.message);
}
