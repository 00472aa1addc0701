import * as vscode from 'vscode';
import { matchingPassage } from '../../citations/highlight';
import type { Origin } from '../../citations/origin';
import { formatOf } from '../../documents/formats';
import { resolveNamedPath } from '../../trust/paths';
import { toEditorRange } from '../chat-document';
import { notify } from '../notify';
import { readOnlyTexts } from '../read-only-texts';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { approve } from '../tools/approvals';
import { onThread } from './thread';

/** Shows the file that a chunk was cut from, with the cited words selected if they are still there. */
export async function openOrigin(services: Services, chat: vscode.Uri, origin: Origin, span = ''): Promise<void> {
  const { path, permission } = resolveNamedPath(origin.file, scopeOf(chat));
  if (permission && !(await approve(services, permission))) return;
  try {
    await vscode.workspace.fs.stat(vscode.Uri.file(path));
    if (formatOf(path) === 'pdf') return await showPdfPage(services, path, origin.page ?? 1, span);
    const { line = 1, endLine = line } = origin;
    const document = await (formatOf(path) === 'docx'
      ? openWordText(services, path)
      : vscode.workspace.openTextDocument(path));
    if (document) await show(document, line - 1, endLine - 1, span);
  } catch (error) {
    const message =
      error instanceof vscode.FileSystemError
        ? vscode.l10n.t('Cannot open {0}: it has been moved or deleted.', origin.file)
        : vscode.l10n.t('Cannot open {0}: {1}.', origin.file, (error as Error).message);
    void notify('Error', message);
  }
}

async function show(document: vscode.TextDocument, firstLine: number, lastLine: number, span: string): Promise<void> {
  const lines = document.validateRange(new vscode.Range(firstLine, 0, lastLine, Number.MAX_SAFE_INTEGER));
  const passage = matchingPassage(span, { value: document.getText(lines) });
  const base = document.offsetAt(lines.start);
  const selection = passage[0]
    ? toEditorRange(document, { start: base + passage[0].start, end: base + passage.at(-1)!.end })
    : lines;
  await vscode.window.showTextDocument(document, { selection, viewColumn: vscode.ViewColumn.One });
}

const offerText = readOnlyTexts('chatfile-pdf');

/** The editor cannot show a PDF, so its text is shown, page by page. */
async function showPdfPage(services: Services, file: string, page: number, span: string): Promise<void> {
  const pages = await onThread(vscode.l10n.t('Reading the PDF'), (api) => api.readPages(file));
  if (!pages) return;
  const blocks = pages.map((text, i) => `──── ${vscode.l10n.t('Page {0}', i + 1)} ────\n${text}\n\n`);
  const linesIn = (count: number): number => blocks.slice(0, count).join('').split('\n').length - 1;
  await show(await openAsText(services, file, blocks.join('')), linesIn(page - 1) + 1, linesIn(page) - 2, span);
}

/** Nor can it show a Word file, whose origins count the lines of this text. */
async function openWordText(services: Services, file: string): Promise<vscode.TextDocument | undefined> {
  const text = await onThread(vscode.l10n.t('Reading documents'), (api) => api.readWordText(file));
  return text === undefined ? undefined : openAsText(services, file, text);
}

async function openAsText(services: Services, file: string, text: string): Promise<vscode.TextDocument> {
  const { mtime } = await vscode.workspace.fs.stat(vscode.Uri.file(file));
  return vscode.workspace.openTextDocument(
    offerText(services, vscode.Uri.file(`${file}.txt`).with({ query: String(mtime) }), text),
  );
}
