import { readdir } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { extractBases } from '../../capture/shared-base';
import { notify } from '../notify';
import { requireOnDisk } from '../scope';
import { pickFolder } from './choose';

export async function extractBase(given: vscode.Uri | undefined): Promise<void> {
  const folder = given ?? (await pickFolder());
  if (!folder || !requireOnDisk(folder)) return;
  // Changing a file under its unsaved edits would leave the user with a conflict.
  const unsaved = new Set(vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.fsPath));
  const all = (await readdir(folder.fsPath))
    .filter((name) => name.endsWith('.chat.json'))
    .map((name) => path.join(folder.fsPath, name));
  const dirty = all.find((file) => unsaved.has(file));
  if (dirty) {
    return void notify('Warning', vscode.l10n.t('Save {0} first.', path.basename(dirty)), [
      vscode.l10n.t('Try Again'),
      'chatfile.extractBase',
      folder,
    ]);
  }

  const { bases, problems } = await extractBases(all);
  if (problems.length > 0) void notify('Warning', problems.slice(0, 3).join(' '));
  else if (bases.length === 0)
    void notify('Information', vscode.l10n.t('No two chats of this folder have the same prompt and tools.'));
  for (const { path: base, chats } of bases) {
    const name = path.basename(base);
    const message =
      chats.length === 1
        ? vscode.l10n.t('1 chat now extends {0}.', name)
        : vscode.l10n.t('{0} chats now extend {1}.', chats.length, name);
    void notify('Information', message, [vscode.l10n.t('Open'), 'vscode.open', vscode.Uri.file(base)]);
  }
}
