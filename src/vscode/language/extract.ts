import path from 'node:path';
import * as vscode from 'vscode';
import { problem, type Result } from '../../common/result';
import { readTextFile } from '../../files/text-file';
import type { Extractable, Extraction } from '../../language/extract';
import { resolveNamedPath } from '../../trust/paths';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE } from '../chat-document';
import { reportUnchanged, toWorkspaceEdit } from '../edit';
import { notify } from '../notify';
import { unsavedFiles } from '../prompt/access';
import { requireOnDisk, scopeOf } from '../scope';

const { RefactorExtract } = vscode.CodeActionKind;

export function registerExtract(analysis: Analysis): vscode.Disposable[] {
  const provideCodeActions: vscode.CodeActionProvider['provideCodeActions'] = async (document, { start }, context) => {
    // Nearly every place has something to extract, so it is offered only on request. The light bulb would otherwise
    // always show.
    if (context.triggerKind !== vscode.CodeActionTriggerKind.Invoke || document.uri.scheme !== 'file') return [];
    const found = await analysis.ask(document, (api, snapshot) => api.extractables(snapshot, document.offsetAt(start)));
    return found?.map((what) => {
      const title = vscode.l10n.t('Extract to a Shared File: {0}', labelOf(what));
      const command = { title, command: 'chatfile.extractToSharedFile', arguments: [document.uri, what] };
      return Object.assign(new vscode.CodeAction(title, RefactorExtract), { command });
    });
  };
  const metadata = { providedCodeActionKinds: [RefactorExtract] };
  return [vscode.languages.registerCodeActionsProvider(CHAT_LANGUAGE, { provideCodeActions }, metadata)];
}

/** Asks for whichever of the value and the new file's path it is not given. */
export async function extractToSharedFile(
  analysis: Analysis,
  document: vscode.TextDocument,
  chosen?: Extractable,
  named?: string,
): Promise<void> {
  if (!requireOnDisk(document.uri)) return;
  const { version } = document;
  const what = chosen?.kind ? chosen : await pickAtCursor(analysis, document);
  if (!what) return;
  const plan = (typed: string): Promise<Result<Plan>> => planFor(analysis, document, version, what, typed);
  const typed =
    named ??
    (await vscode.window.showInputBox({
      title: vscode.l10n.t('Extract to a Shared File: {0}', labelOf(what)),
      prompt: vscode.l10n.t('The path of the file, from the folder of this chat.'),
      value: what.name,
      valueSelection: [0, what.name.indexOf('.')],
      validateInput: (text) => plan(text).then((result) => (result.ok ? undefined : result.message)),
    }));
  if (typed === undefined) return;
  const planned = await plan(typed);
  if (!planned.ok) return void notify('Error', planned.message);
  const { uri, exists, text, edits } = planned.value;
  // The file comes first, so that the value stays in the chat if the file cannot be made.
  const edit = new vscode.WorkspaceEdit();
  if (!exists) edit.createFile(uri, { contents: Buffer.from(text) });
  toWorkspaceEdit(document, edits, edit);
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: true }))) reportUnchanged(document);
}

interface Plan extends Extraction {
  uri: vscode.Uri;
  /** The file holds this text already, as when a second chat's copy of a prompt is extracted. */
  exists: boolean;
}

async function planFor(
  analysis: Analysis,
  document: vscode.TextDocument,
  version: number,
  what: Extractable,
  typed: string,
): Promise<Result<Plan>> {
  const changed = problem('changed', vscode.l10n.t('The file changed just then, so nothing was done. Try again.'));
  if (document.version !== version) return changed;
  const written = typed.trim().replaceAll('\\', '/');
  const made = await analysis.ask(document, (api, snapshot) => api.extract(snapshot, what, written));
  if (!made?.ok) return made ?? changed;
  const scope = scopeOf(document.uri);
  const { path: file, permission } = resolveNamedPath(written, scope);
  if (permission) return problem('name', vscode.l10n.t('Choose a file in the workspace that is not hidden.'));
  const uri = vscode.Uri.file(path.resolve(scope.folder, written));
  const exists = Boolean(await vscode.workspace.fs.stat(uri).then(undefined, () => undefined));
  const present = unsavedFiles().get(file) ?? (await readTextFile(file).catch(() => undefined));
  if (exists && (present !== made.value.text || uri.fsPath === document.uri.fsPath)) {
    return problem('name', vscode.l10n.t('{0} exists and holds something else. Choose another name.', written));
  }
  return document.version === version ? { ok: true, value: { ...made.value, uri, exists } } : changed;
}

async function pickAtCursor(analysis: Analysis, document: vscode.TextDocument): Promise<Extractable | undefined> {
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  const offset = editor ? document.offsetAt(editor.selection.start) : 0;
  const found = (await analysis.ask(document, (api, snapshot) => api.extractables(snapshot, offset))) ?? [];
  if (found.length === 0) {
    return void notify('Information', vscode.l10n.t('Put the cursor on a system prompt, a tool or a document first.'));
  }
  const items = found.map((what) => ({ what, label: labelOf(what), description: what.name }));
  return (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Extract to a Shared File') }))?.what;
}

function labelOf({ kind }: Extractable): string {
  const labels = {
    content: vscode.l10n.t('This Message’s Text'),
    document: vscode.l10n.t('This Document'),
    tool: vscode.l10n.t('This Tool'),
    tools: vscode.l10n.t('All Tools'),
    setup: vscode.l10n.t('The Whole Setup, as a Base Chat'),
  };
  return labels[kind];
}
