import * as vscode from 'vscode';
import type { PromptSummary, TokenHint } from '../../view/prompt/types';
import { CHAT_LANGUAGE, isChatDocument } from '../chat-document';
import type { Services } from '../services';
import { promptsOf } from './prompts';

/** The prompt's total in the status bar, and a hint on each message, tool and document. */
export function showTokenCounts(services: Services): vscode.Disposable {
  const prompts = promptsOf(services);
  const item = vscode.window.createStatusBarItem('chatfile.tokens', vscode.StatusBarAlignment.Right, 101);
  item.name = vscode.l10n.t('Chatfile: Prompt Tokens');
  const hintsChanged = new vscode.EventEmitter<void>();

  async function showTotal(): Promise<void> {
    const document = chatInView();
    if (!document) return item.hide();
    const { summary } = await prompts.current(document);
    if (document !== chatInView()) return;
    item.command = { command: 'chatfile.showPrompt', title: '', arguments: [document.uri] };
    describe(item, summary);
  }
  const refresh = (): void => void showTotal().catch((error: Error) => services.log.error(error));

  async function provideInlayHints(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.InlayHint[]> {
    if (!vscode.workspace.getConfiguration('chatfile', document).get('tokenHints')) return [];
    const { count } = (await prompts.current(document)).summary;
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    const hints = await prompts.api.tokenHints(document.uri.toString(), { start, end });
    return hints.map((hint) => inlayHint(document, hint, count?.isEstimate ?? true));
  }

  refresh();
  return vscode.Disposable.from(
    item,
    hintsChanged,
    vscode.languages.registerInlayHintsProvider(CHAT_LANGUAGE, {
      provideInlayHints,
      onDidChangeInlayHints: hintsChanged.event,
    }),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document === chatInView() && refresh()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('chatfile.tokenHints') && hintsChanged.fire(),
    ),
    prompts.onDidChange(() => {
      refresh();
      hintsChanged.fire();
    }),
  );
}

/** The active editor's chat or, while a webview has the focus, one beside it. */
function chatInView(): vscode.TextDocument | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = activeTextEditor ? [activeTextEditor] : visibleTextEditors;
  return editors.map(({ document }) => document).find(isChatDocument);
}

function describe(item: vscode.StatusBarItem, { count, template, problem }: PromptSummary): void {
  if (!count && problem?.kind !== 'template') return item.hide();
  const isOver = count !== undefined && count.total > (count.contextLength ?? Infinity);
  item.text = count ? formatTokens(count.total, count.isEstimate) : `$(warning) ${vscode.l10n.t('No prompt')}`;
  item.backgroundColor = isOver ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  item.tooltip = [
    template ? vscode.l10n.t('The prompt that {0} makes of this chat.', template.label) : undefined,
    count?.isEstimate && vscode.l10n.t('The count is an estimate: it needs a template and the model’s tokenizer.'),
    count?.contextLength && vscode.l10n.t('The context holds {0}.', formatTokens(count.contextLength, false)),
    problem?.message,
  ]
    .filter(Boolean)
    .join('\n');
  item.show();
}

/** A count goes before its value, or after a brace that ends its line, so that it moves no indented text. */
function inlayHint(
  document: vscode.TextDocument,
  { offset, tokens }: TokenHint,
  isEstimate: boolean,
): vscode.InlayHint {
  const position = document.positionAt(offset);
  const endsLine = document.lineAt(position).text.slice(position.character).trim() === '{';
  const hint = new vscode.InlayHint(position.translate(0, endsLine ? 1 : 0), formatTokens(tokens, isEstimate));
  return Object.assign(hint, { paddingLeft: endsLine, paddingRight: !endsLine });
}

function formatTokens(count: number, isEstimate: boolean): string {
  const figure = (isEstimate ? '~' : '') + count.toLocaleString();
  return count === 1 ? vscode.l10n.t('{0} token', figure) : vscode.l10n.t('{0} tokens', figure);
}
