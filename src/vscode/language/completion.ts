import * as vscode from 'vscode';
import type { Completion } from '../../language/completion';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE } from '../chat-document';

const { File, Folder, Property, Value } = vscode.CompletionItemKind;
const KINDS = { file: File, folder: Folder, key: Property, value: Value };

export function registerCompletion(analysis: Analysis): vscode.Disposable[] {
  const provideCompletionItems = async (
    document: vscode.TextDocument,
    position: vscode.Position,
    _: vscode.CancellationToken,
    { triggerCharacter }: vscode.CompletionContext,
  ): Promise<vscode.CompletionItem[]> => {
    const offset = document.offsetAt(position);
    const line = document.lineAt(position).range;
    const lineOffset = offset - position.character;
    // Not through `ask`: the editor itself moves completions along with what is typed meanwhile.
    const { own, fromSchema } = await analysis.quick.api.completions(analysis.snapshotOf(document), offset);
    const itemOf = ({ label, isKey, entry, detail, documentation, start, end }: Completion): vscode.CompletionItem => {
      const item = new vscode.CompletionItem(label, KINDS[entry ?? (isKey ? 'key' : 'value')]);
      if (entry === 'folder') item.command = { title: '', command: 'editor.action.triggerSuggest' };
      const column = (at: number): vscode.Position =>
        position.with({ character: Math.min(Math.max(0, at - lineOffset), line.end.character) });
      return Object.assign(item, { detail, documentation, range: new vscode.Range(column(start), column(end)) });
    };
    // A slash opens the list only in a path, and not in a comment or in prose.
    if (triggerCharacter === '/' && own.length === 0) return [];
    return [
      ...own.map((one) =>
        Object.assign(itemOf(one), { insertText: one.text, filterText: one.text, sortText: ` ${one.label}` }),
      ),
      ...fromSchema.map((one) =>
        Object.assign(itemOf(one), { insertText: new vscode.SnippetString(one.text), filterText: one.filter }),
      ),
    ];
  };
  return [vscode.languages.registerCompletionItemProvider(CHAT_LANGUAGE, { provideCompletionItems }, '"', ':', '/')];
}
