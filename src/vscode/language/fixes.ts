import * as vscode from 'vscode';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE } from '../chat-document';
import { toWorkspaceEdit } from '../edit';
import { SOURCE, toDiagnostic } from './diagnostics';

const { QuickFix, SourceFixAll } = vscode.CodeActionKind;
const FIX_ALL = SourceFixAll.append('chatfile');

export function registerFixes(analysis: Analysis): vscode.Disposable[] {
  const provideCodeActions: vscode.CodeActionProvider['provideCodeActions'] = async (
    document,
    range,
    { only, diagnostics },
  ) => [
    ...(only?.contains(FIX_ALL) ? await fixAllActions(analysis, document) : []),
    ...((only ?? QuickFix).contains(QuickFix) && diagnostics.some(({ source }) => source === SOURCE)
      ? await quickFixes(analysis, document, range)
      : []),
  ];
  return [
    vscode.languages.registerCodeActionsProvider(
      CHAT_LANGUAGE,
      { provideCodeActions },
      { providedCodeActionKinds: [QuickFix, FIX_ALL] },
    ),
  ];
}

export async function fixAllIn(analysis: Analysis, document: vscode.TextDocument): Promise<void> {
  const [action] = await fixAllActions(analysis, document);
  if (action) await vscode.workspace.applyEdit(action.edit!);
  else void vscode.window.showInformationMessage(vscode.l10n.t('Nothing here can be fixed without a choice of yours.'));
}

async function fixAllActions(analysis: Analysis, document: vscode.TextDocument): Promise<vscode.CodeAction[]> {
  const edits = await analysis.ask(document, (api, snapshot) => api.fixAll(snapshot));
  if (!edits?.length) return [];
  const action = new vscode.CodeAction(vscode.l10n.t('Fix All Safe Problems'), FIX_ALL);
  action.edit = toWorkspaceEdit(document, edits);
  return [action];
}

async function quickFixes(
  analysis: Analysis,
  document: vscode.TextDocument,
  selection: vscode.Range,
): Promise<vscode.CodeAction[]> {
  const range = { start: document.offsetAt(selection.start), end: document.offsetAt(selection.end) };
  const fixes = await analysis.ask(document, (api, snapshot) =>
    Promise.all([api.quickFixes(snapshot, range), analysis.slow.api.quickFixesWithFiles(snapshot, range)]),
  );
  return (fixes ?? []).flat().map(({ title, marker, isPreferred, edits }) =>
    Object.assign(new vscode.CodeAction(title, QuickFix), {
      isPreferred,
      edit: toWorkspaceEdit(document, edits),
      diagnostics: [toDiagnostic(analysis, document, marker)],
    }),
  );
}
