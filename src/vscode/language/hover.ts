import * as vscode from 'vscode';
import type { CitationInfo } from '../../language/citation-at';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE, toEditorRange } from '../chat-document';

export function registerHover(analysis: Analysis): vscode.Disposable[] {
  const provideHover = async (
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.Hover | undefined> => {
    const offset = document.offsetAt(position);
    const { citation, symbol, key } =
      (await analysis.ask(document, (api, snapshot) => api.hover(snapshot, offset))) ?? {};
    if (citation) return new vscode.Hover(describe(citation), toEditorRange(document, citation.range));
    if (symbol?.description) return new vscode.Hover(asCode(symbol.description), toEditorRange(document, symbol.range));
    return key && new vscode.Hover(new vscode.MarkdownString(key.markdown), toEditorRange(document, key));
  };
  return [vscode.languages.registerHoverProvider(CHAT_LANGUAGE, { provideHover })];
}

function describe({ sources, support }: CitationInfo): vscode.MarkdownString[] {
  const states = {
    ok: '',
    moved: vscode.l10n.t('This source has moved since it was cited.'),
    changed: vscode.l10n.t('This source has changed since it was cited.'),
    later: vscode.l10n.t('This result comes after the citation.'),
    missing: vscode.l10n.t('There is no such source.'),
  };
  const verdicts = {
    supported: vscode.l10n.t('The cited words and figures are in the source.'),
    unsupported: vscode.l10n.t('Unsupported: the source says otherwise.'),
    unmatched: vscode.l10n.t('A figure, date or id in the cited text was not found in the source.'),
    unknown: vscode.l10n.t('Words alone cannot tell whether the source says this.'),
    dangling: vscode.l10n.t('This citation points at nothing.'),
  };
  return [
    ...sources.map(({ label, state, excerpt }) => asCode([label, states[state], excerpt].filter(Boolean).join('\n'))),
    new vscode.MarkdownString().appendText(verdicts[support]),
  ];
}

/** In a code block, a stranger's text can be neither a link nor an image. The fence outgrows any inside it. */
function asCode(text: string): vscode.MarkdownString {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return new vscode.MarkdownString(`${fence}plaintext\n${text}\n${fence}`);
}
