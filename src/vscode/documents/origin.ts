import * as vscode from 'vscode';
import type { Origin } from '../../citations/origin';
import type { Quote } from '../../citations/quote';
import { formatOf } from '../../documents/formats';
import { resolveNamedPath } from '../../trust/paths';
import { analysisOf } from '../analysis/analysis';
import { toEditorRange } from '../chat-document';
import { notify } from '../notify';
import { readOnlyTexts } from '../read-only-texts';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { approve } from '../tools/approvals';
import { onThread } from './thread';

/** Shows the file that a chunk was cut from, with the quoted passage selected, wherever in the file it is now. */
export async function openOrigin(services: Services, chat: vscode.Uri, origin: Origin, quote?: Quote): Promise<void> {
  const { path, permission } = resolveNamedPath(origin.file, scopeOf(chat));
  if (permission && !(await approve(services, permission))) return;
  try {
    await vscode.workspace.fs.stat(vscode.Uri.file(path));
    if (formatOf(path) === 'pdf') return await showPdfPage(services, path, origin, quote);
    const { line = 1, endLine = line } = origin;
    const document = await (formatOf(path) === 'docx'
      ? openWordText(services, path)
      : vscode.workspace.openTextDocument(path));
    if (document) await show(services, document, [line - 1, endLine - 1], origin, quote);
  } catch (error) {
    const message =
      error instanceof vscode.FileSystemError
        ? vscode.l10n.t('Cannot open {0}: it has been moved or deleted.', origin.file)
        : vscode.l10n.t('Cannot open {0}: {1}.', origin.file, (error as Error).message);
    void notify('Error', message);
  }
}

/** The lines are those that the chunk was cut from, counted from 0. The file may have been edited since. */
async function show(
  services: Services,
  document: vscode.TextDocument,
  [firstLine, lastLine]: [number, number],
  { file }: Origin,
  quote: Quote | undefined,
): Promise<void> {
  const linesFrom = (line: number): vscode.Range =>
    document.validateRange(new vscode.Range(line, 0, line + lastLine - firstLine, Number.MAX_SAFE_INTEGER));
  const lines = linesFrom(firstLine);
  const open = (selection: vscode.Range): Thenable<unknown> =>
    vscode.window.showTextDocument(document, { selection, viewColumn: vscode.ViewColumn.One });
  if (!quote?.spellings.length) return void (await open(lines));

  const expected = { start: document.offsetAt(lines.start), end: document.offsetAt(lines.end) };
  const found = await analysisOf(services).quick.api.findQuote(document.getText(), quote, expected);
  if (!found) {
    // Whatever stands on those lines now is not the source, so nothing is selected.
    await open(new vscode.Range(lines.start, lines.start));
    return void notify(
      'Warning',
      vscode.l10n.t('The passage was not found in {0}. The file may have changed since it was added.', file),
    );
  }
  const passage = toEditorRange(document, found);
  const hasMoved = !lines.contains(passage.start);
  await open(!quote.isOfChunk ? passage : hasMoved ? linesFrom(passage.start.line) : lines);
  if (hasMoved)
    void notify(
      'Information',
      vscode.l10n.t(
        '{0} has changed since it was added. The passage is now on line {1}.',
        file,
        passage.start.line + 1,
      ),
    );
}

const offerText = readOnlyTexts('chatfile-pdf');

/** The editor cannot show a PDF, so its text is shown, page by page. */
async function showPdfPage(services: Services, file: string, origin: Origin, quote: Quote | undefined): Promise<void> {
  const { page = 1 } = origin;
  const pages = await onThread(vscode.l10n.t('Reading the PDF'), (api) => api.readPages(file));
  if (!pages) return;
  const blocks = pages.map((text, i) => `──── ${vscode.l10n.t('Page {0}', i + 1)} ────\n${text}\n\n`);
  const linesIn = (count: number): number => blocks.slice(0, count).join('').split('\n').length - 1;
  await show(
    services,
    await openAsText(services, file, blocks.join('')),
    [linesIn(page - 1) + 1, linesIn(page) - 2],
    origin,
    quote,
  );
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
