import { cp, mkdir, mkdtemp, readdir } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { readTextFile } from '../../json/text-file';

const SUFFIX = '.chat.json';

/** Opens a fresh copy, so that no earlier one is overwritten. Unless `wanted` is an example's name, it asks which. */
export async function openExample(shipped: string, copies: string, wanted: unknown): Promise<void> {
  const files = (await readdir(shipped)).filter((file) => file.endsWith(SUFFIX));
  const items = await Promise.all(
    files.map(async (file) => ({
      label: path.basename(file, SUFFIX),
      detail: /\/\/ *(.*)/.exec(await readTextFile(path.join(shipped, file)))?.[1],
    })),
  );
  const placeHolder = vscode.l10n.t('Each example runs from a recording, with no key and no network');
  const chosen =
    items.find(({ label }) => label === wanted) ??
    (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Open Example'), placeHolder }));
  if (!chosen) return;
  await mkdir(copies, { recursive: true });
  const folder = await mkdtemp(path.join(copies, `${chosen.label}-`));
  await cp(shipped, folder, { recursive: true });
  const uri = vscode.Uri.file(path.join(folder, chosen.label + SUFFIX));
  await vscode.window.showTextDocument(uri, { preview: false });
  await vscode.commands.executeCommand('chatfile.openPreview', uri);
}
