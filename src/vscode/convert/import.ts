import * as vscode from 'vscode';
import type { Source } from '../../convert/data-set';
import { loadChat } from '../analysis/load';
import { CHAT_LANGUAGE } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import { visibleChat } from '../chat-on-screen';
import { reportUnchanged, toWorkspaceEdit } from '../edit';
import { notify } from '../notify';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { importAll, pickRecord } from './records';
import { reportDone, reportProblem } from './report';
import { showingProgress, withConverter, type Converter } from './thread';

interface Import {
  source: Source;
  /** The file that it is, or is a part of. It is never changed. */
  uri?: vscode.Uri;
  origin?: vscode.Position;
  record?: number;
}

export async function importChosen(services: Services): Promise<void> {
  const hasSelection = vscode.window.activeTextEditor?.selection.isEmpty === false;
  const items = [
    ...(hasSelection ? [{ label: `$(selection) ${vscode.l10n.t('Selection')}`, run: importSelection }] : []),
    { label: `$(clippy) ${vscode.l10n.t('Clipboard')}`, run: importClipboard },
    { label: `$(file) ${vscode.l10n.t('File…')}`, run: importFile },
  ];
  const placeHolder = vscode.l10n.t('A request, a response, curl, a data set, tools, or Python or JavaScript code');
  await (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Import From'), placeHolder }))?.run(services);
}

export async function importClipboard(services: Services): Promise<void> {
  await runImport(services, { source: { text: await vscode.env.clipboard.readText() } });
}

export async function importSelection(services: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) return void notify('Information', vscode.l10n.t('Select some text first.'));
  const { document, selection } = editor;
  await runImport(services, {
    source: { text: document.getText(selection) },
    uri: document.uri,
    origin: selection.start,
  });
}

export async function importFile(services: Services, given?: unknown, record?: unknown): Promise<void> {
  const uri =
    given instanceof vscode.Uri
      ? given
      : (await vscode.window.showOpenDialog({ openLabel: vscode.l10n.t('Import') }))?.[0];
  if (!uri) return;
  const isEdited = vscode.workspace.textDocuments.some(
    (open) => open.isDirty && open.uri.toString() === uri.toString(),
  );
  const source =
    uri.scheme === 'file' && !isEdited
      ? { file: uri.fsPath }
      : { text: (await vscode.workspace.openTextDocument(uri)).getText() };
  await runImport(services, { source, uri, record: typeof record === 'number' ? record : undefined });
}

async function runImport(services: Services, { source, uri, origin, record }: Import): Promise<void> {
  const inView = visibleChat();
  const chat = inView?.uri.toString() === uri?.toString() ? undefined : inView;
  await withConverter(async (converter) => {
    let read = await showingProgress(converter.read(source, record));
    if (read.ok && read.value.kind === 'set') {
      const picked = await pickRecord(read.value.openings);
      if (picked === 'all') return importAll(services, source, uri);
      if (picked === undefined) return;
      read = await showingProgress(converter.read(source, (record = picked)));
    }
    if (!read.ok) return reportProblem(read, origin);
    const outcome = read.value;
    if (outcome.kind !== 'chat') return;
    const joins = chat && outcome.part && (outcome.part === 'response' || (await wantsToolsIn(chat)));
    if (joins === null) return;
    if (joins) return addTo(services, chat, converter, { source, record });
    const document = await vscode.workspace.openTextDocument({ language: CHAT_LANGUAGE, content: outcome.text });
    await vscode.window.showTextDocument(document);
    reportDone(services, vscode.l10n.t('Imported.'), outcome.notes);
  });
}

/** Gives null if the user gave up. */
async function wantsToolsIn({ uri }: vscode.TextDocument): Promise<boolean | null> {
  const items = [
    { label: vscode.l10n.t('Add the Tools to {0}', chatNameOf(uri)), joins: true },
    { label: vscode.l10n.t('Start a New Chat with Them'), joins: false },
  ];
  return (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Import Tools') }))?.joins ?? null;
}

async function addTo(
  services: Services,
  chat: vscode.TextDocument,
  converter: Converter,
  { source, record }: Import,
): Promise<void> {
  while (!chat.isClosed) {
    const { version } = chat;
    const { path, own, sources, problems } = await loadChat(services, chat, { mayAsk: true });
    if (problems[0]) return reportProblem(problems[0]);
    const shared = new Map(sources.slice(1).map((file) => [file.path, file.json.text]));
    const texts = { path, text: own.json.text, scope: scopeOf(chat.uri), shared };
    const outcome = await showingProgress(converter.add(source, record, texts));
    if (!outcome.ok) return reportProblem(outcome);
    const name = chatNameOf(chat.uri);
    if (chat.version === version && (await vscode.workspace.applyEdit(toWorkspaceEdit(chat, outcome.value.edits))))
      return reportDone(services, vscode.l10n.t('Added to {0}.', name), outcome.value.notes);
    // A keystroke overtook the edit, unless the file cannot be changed at all.
    if (chat.version === version) return reportUnchanged(chat);
  }
}
