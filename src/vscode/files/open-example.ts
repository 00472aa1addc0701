import { cp, mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { readTextFile } from '../../files/text-file';
import { recordingPathOf } from '../../recording/recording';
import { goLive } from './example-copies';

const SUFFIX = '.chat.json';

/** Opens a fresh copy, so that no earlier one is overwritten. Unless `wanted` is an example's name, it asks which. */
export async function openExample(context: vscode.ExtensionContext, copies: string, wanted: unknown): Promise<void> {
  const shipped = context.asAbsolutePath('examples');
  const all = await readdir(shipped);
  const isRecorded = (file: string): boolean => all.includes(recordingPathOf(file));
  const files = all
    .filter((file) => file.endsWith(SUFFIX))
    .sort((a, b) => Number(isRecorded(b)) - Number(isRecorded(a)));
  const items = await Promise.all(
    files.map(async (file) => ({
      file,
      label: path.basename(file, SUFFIX),
      description: isRecorded(file)
        ? vscode.l10n.t('runs with no key and no network')
        : vscode.l10n.t('needs an endpoint'),
      detail: /\/\/ *(.*)/.exec(await readTextFile(path.join(shipped, file)))?.[1],
    })),
  );
  const chosen =
    items.find(({ label }) => label === wanted) ??
    (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Open Example') }));
  if (!chosen) return;
  await mkdir(copies, { recursive: true });
  const folder = await mkdtemp(path.join(copies, `${chosen.label}-`));
  try {
    await cp(shipped, folder, { recursive: true });
  } catch (error) {
    // A copy that a full disk cut short would stay in the editor's storage for good.
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
  const uri = vscode.Uri.file(path.join(folder, chosen.file));
  if (!isRecorded(chosen.file)) await goLive(context, uri);
  await vscode.window.showTextDocument(uri, { preview: false });
  await vscode.commands.executeCommand('chatfile.openPreview', uri);
}
