import * as vscode from 'vscode';
import type { Source } from '../../convert/data-set';
import { fileNameOf } from '../chat-document';
import { requireOnDisk } from '../scope';
import type { Services } from '../services';
import { reportDone, reportProblem } from './report';
import { withConverter } from './thread';

const PROGRESS_MS = 300;

/** Gives a record's number, from 1. */
export async function pickRecord(openings: string[]): Promise<number | 'all' | undefined> {
  const items = [
    { label: vscode.l10n.t('All Records, into a Folder…'), record: 'all' as const },
    { label: vscode.l10n.t('By Number…'), record: undefined },
    ...openings.map((description, i) => ({ label: `${i + 1}`, description, record: i + 1 })),
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: vscode.l10n.t('Import a Record'),
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  if (!picked || picked.record) return picked?.record;
  const typed = await vscode.window.showInputBox({
    title: vscode.l10n.t('Import a Record'),
    validateInput: (text) =>
      /^[1-9]\d*$/.test(text.trim()) ? undefined : vscode.l10n.t('Records are counted from 1.'),
  });
  return typed === undefined ? undefined : Number(typed);
}

export async function importAll(services: Services, source: Source, uri: vscode.Uri | undefined): Promise<void> {
  const openLabel = vscode.l10n.t('Write the Chats Here');
  const [folder] =
    (await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false, openLabel })) ?? [];
  if (!folder || !requireOnDisk(folder)) return;
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: vscode.l10n.t('Converting'),
    cancellable: true,
  };
  const outcome = await vscode.window.withProgress(options, (progress, token) =>
    withConverter((converter) => {
      const show = (count: number): void => progress.report({ message: vscode.l10n.t('{0} records', count) });
      const timer = setInterval(() => void converter.countConverted().then(show, () => {}), PROGRESS_MS);
      return converter
        .writeAll(source, uri ? fileNameOf(uri) : 'record', folder.fsPath)
        .finally(() => clearInterval(timer));
    }, token),
  );
  if (!outcome) return;
  if (!outcome.ok) return reportProblem(outcome);
  const { converted, failed, notes } = outcome.value;
  reportDone(services, vscode.l10n.t('Converted {0} of {1} records.', converted, converted + failed), [
    ...notes.keys(),
  ]);
}
