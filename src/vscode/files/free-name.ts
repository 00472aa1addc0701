import * as vscode from 'vscode';

/** `STEM.chat.json`, or the first of `STEM-2.chat.json`, … that is not taken. */
export async function freeName(folder: vscode.Uri, stem: string): Promise<vscode.Uri> {
  const taken = new Set((await vscode.workspace.fs.readDirectory(folder)).map(([name]) => name.toLowerCase()));
  for (let n = 1; ; n++) {
    const name = `${stem}${n === 1 ? '' : `-${n}`}.chat.json`;
    if (!taken.has(name.toLowerCase())) return vscode.Uri.joinPath(folder, name);
  }
}
