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

function describe({ sources, verdict: { support, by, reason = '', model } }: CitationInfo): vscode.MarkdownString[] {
  const states = {
    ok: '',
    moved: vscode.l10n.t('This source has moved since it was cited.'),
    changed: vscode.l10n.t('This source has changed since it was cited.'),
    later: vscode.l10n.t('This result comes after the citation.'),
    missing: vscode.l10n.t('There is no such source.'),
  };
  const verdicts = {
    supported: vscode.l10n.t('Supported by its words: one passage says this.'),
    unsupported: vscode.l10n.t('Unsupported by its words: the source says otherwise.'),
    unmatched: vscode.l10n.t('A figure, date or id in the cited text was not found in the source.'),
    unknown: vscode.l10n.t('Unchecked: words cannot settle it, and no judge was asked.'),
    dangling: vscode.l10n.t('This citation points at nothing.'),
  };
  const judge = model ? vscode.l10n.t('the judge, {0}', model) : vscode.l10n.t('the judge');
  const judged =
    support === 'supported'
      ? vscode.l10n.t('Supported, says {0}.', judge)
      : vscode.l10n.t('Unsupported, says {0}.', judge);
  return [
    // The verdict comes first, so that long sources never push it out of sight.
    by === 'judge' ? asCode(`${judged}\n${reason}`.trim()) : new vscode.MarkdownString().appendText(verdicts[support]),
    ...sources.map(({ label, state, excerpt }) => asCode([label, states[state], excerpt].filter(Boolean).join('\n'))),
  ];
}

/** In a code block, a stranger's text can be neither a link nor an image. The fence outgrows any inside it. */
function asCode(text: string): vscode.MarkdownString {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return new vscode.MarkdownString(`${fence}plaintext\n${text}\n${fence}`);
}
