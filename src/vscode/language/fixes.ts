import * as vscode from 'vscode';
import type { Position } from '../../common/lines';
import type { Span } from '../../language/spans';
import type { Analysis } from '../analysis/analysis';
import { editAcrossFiles } from '../analysis/locations';
import { CHAT_LANGUAGE, isChatDocument } from '../chat-document';
import { realPathOf } from '../prompt/access';
import { SOURCE, toDiagnostic } from './problem-list';

const { QuickFix, SourceFixAll } = vscode.CodeActionKind;
const FIX_ALL = SourceFixAll.append('chatfile');

/** `reportersOf` gives the open chats that have found something in a file, which need not be a chat itself. */
export function registerFixes(
  analysis: Analysis,
  reportersOf: (file: vscode.Uri) => vscode.TextDocument[],
): vscode.Disposable[] {
  const provideQuickFixes: vscode.CodeActionProvider['provideCodeActions'] = async (
    document,
    range,
    { diagnostics },
  ) => {
    if (!diagnostics.some(({ source }) => source === SOURCE)) return [];
    const chats = new Set([...(isChatDocument(document) ? [document] : []), ...reportersOf(document.uri)]);
    const lists = await Promise.all([...chats].map((chat) => quickFixes(analysis, chat, document, range)));
    // Chats that share the file offer the same fix for it.
    const keyOf = ({ title, diagnostics: [first] = [] }: vscode.CodeAction): string =>
      JSON.stringify([title, first?.range]);
    const actions = lists.flat();
    return actions.filter((action, i) => actions.findIndex((other) => keyOf(other) === keyOf(action)) === i);
  };
  const provideFixAll: vscode.CodeActionProvider['provideCodeActions'] = async (document, _, { only }) => {
    const all = only?.contains(FIX_ALL) ? await analysis.ask(document, (api, snapshot) => api.fixAll(snapshot)) : [];
    // This one may run on save, which must leave other files alone.
    const edits = all?.filter(({ elsewhere }) => !elsewhere);
    if (!edits?.length) return [];
    const action = new vscode.CodeAction(vscode.l10n.t('Fix All Safe Problems'), FIX_ALL);
    return [Object.assign(action, { edit: editAcrossFiles(document, edits) })];
  };
  return [
    vscode.languages.registerCodeActionsProvider(
      [CHAT_LANGUAGE, { scheme: 'file', pattern: '**/*.json' }],
      { provideCodeActions: provideQuickFixes },
      { providedCodeActionKinds: [QuickFix] },
    ),
    vscode.languages.registerCodeActionsProvider(
      CHAT_LANGUAGE,
      { provideCodeActions: provideFixAll },
      { providedCodeActionKinds: [FIX_ALL] },
    ),
  ];
}

/** The command, which also mends the files that the chat shares. */
export async function fixAllIn(analysis: Analysis, document: vscode.TextDocument): Promise<void> {
  const edits = await analysis.ask(document, (api, snapshot) => api.fixAll(snapshot));
  if (edits?.length) await vscode.workspace.applyEdit(editAcrossFiles(document, edits));
  else void vscode.window.showInformationMessage(vscode.l10n.t('Nothing here can be fixed without a choice of yours.'));
}

/** The fixes for what `chat` has found in a range of `document`, which is the chat itself or a file that it shares. */
async function quickFixes(
  analysis: Analysis,
  chat: vscode.TextDocument,
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
): Promise<vscode.CodeAction[]> {
  const span: Span = { start: document.offsetAt(start), end: document.offsetAt(end) };
  const positionOf = ({ line, character }: vscode.Position): Position => ({ line: line + 1, column: character + 1 });
  if (chat !== document)
    span.elsewhere = { file: realPathOf(document.uri), from: positionOf(start), to: positionOf(end) };
  const fixes = await analysis.ask(chat, (api, snapshot) =>
    Promise.all([api.quickFixes(snapshot, span), analysis.slow.api.quickFixesWithFiles(snapshot, span)]),
  );
  return (fixes ?? []).flat().map(({ title, marker, isPreferred, edits }) =>
    Object.assign(new vscode.CodeAction(title, QuickFix), {
      isPreferred,
      edit: edits && editAcrossFiles(chat, edits),
      command: edits ? undefined : { title, command: 'chatfile.allowSharedFiles', arguments: [chat.uri] },
      diagnostics: [toDiagnostic(analysis.services.context.extensionUri, chat, marker)],
    }),
  );
}
