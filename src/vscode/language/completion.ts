import * as vscode from 'vscode';
import type { Completion } from '../../language/completion';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE } from '../chat-document';

export function registerCompletion(analysis: Analysis): vscode.Disposable[] {
  const provideCompletionItems = async (
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.CompletionItem[]> => {
    const offset = document.offsetAt(position);
    const line = document.lineAt(position).range;
    const lineOffset = offset - position.character;
    // Not through `ask`: the editor itself moves completions along with what is typed meanwhile.
    const { own, fromSchema } = await analysis.quick.api.completions(analysis.snapshotOf(document), offset);
    const itemOf = ({ label, isKey, detail, documentation, start, end }: Completion): vscode.CompletionItem => {
      const item = new vscode.CompletionItem(
        label,
        isKey ? vscode.CompletionItemKind.Property : vscode.CompletionItemKind.Value,
      );
      const column = (at: number): vscode.Position =>
        position.with({ character: Math.min(Math.max(0, at - lineOffset), line.end.character) });
      return Object.assign(item, { detail, documentation, range: new vscode.Range(column(start), column(end)) });
    };
    return [
      ...own.map((one) =>
        Object.assign(itemOf(one), { insertText: one.text, filterText: one.text, sortText: ` ${one.label}` }),
      ),
      ...fromSchema.map((one) =>
        Object.assign(itemOf(one), { insertText: new vscode.SnippetString(one.text), filterText: one.filter }),
      ),
    ];
  };
  return [vscode.languages.registerCompletionItemProvider(CHAT_LANGUAGE, { provideCompletionItems }, '"', ':')];
}
