import * as vscode from 'vscode';
import type { Range } from '../../json/parse';
import type { OutlineItem } from '../../language/outline';
import type { NamedThing } from '../../language/symbols';
import type { Analysis } from '../analysis/analysis';
import { CHAT_LANGUAGE, toEditorRange } from '../chat-document';
import { toWorkspaceEdit } from '../edit';

const { SymbolKind } = vscode;

const KINDS: Record<OutlineItem['kind'], vscode.SymbolKind> = {
  turn: SymbolKind.Event,
  message: SymbolKind.String,
  call: SymbolKind.Method,
  result: SymbolKind.Object,
  group: SymbolKind.Array,
  tool: SymbolKind.Function,
  document: SymbolKind.File,
  test: SymbolKind.Boolean,
};

export function registerNavigation(analysis: Analysis): vscode.Disposable[] {
  const { languages } = vscode;
  const symbolAt = (document: vscode.TextDocument, position: vscode.Position): Promise<NamedThing | undefined> =>
    analysis.ask(document, (api, snapshot) => api.symbol(snapshot, document.offsetAt(position)));
  return [
    languages.registerDefinitionProvider(CHAT_LANGUAGE, {
      async provideDefinition(document, position) {
        const link = (from: Range, to: Range): vscode.LocationLink => ({
          originSelectionRange: toEditorRange(document, from),
          targetUri: document.uri,
          targetRange: toEditorRange(document, to),
        });
        const symbol = await symbolAt(document, position);
        if (symbol) return symbol.definitions.map((range) => link(symbol.range, range));
        const citation = await analysis.ask(document, (api, snapshot) =>
          api.citation(snapshot, document.offsetAt(position)),
        );
        return citation?.sources.flatMap(({ range }) => (range ? link(citation.range, range) : []));
      },
    }),
    languages.registerReferenceProvider(CHAT_LANGUAGE, {
      async provideReferences(document, position, { includeDeclaration }) {
        const { definitions = [], uses = [] } = (await symbolAt(document, position)) ?? {};
        return [...(includeDeclaration ? definitions : []), ...uses].map(
          (range) => new vscode.Location(document.uri, toEditorRange(document, range)),
        );
      },
    }),
    languages.registerRenameProvider(CHAT_LANGUAGE, {
      async prepareRename(document, position) {
        const symbol = await symbolAt(document, position);
        if (!symbol) throw new Error(vscode.l10n.t("Only a tool's name or a call's id can be renamed."));
        return { range: toEditorRange(document, symbol.range), placeholder: symbol.name };
      },
      async provideRenameEdits(document, position, to) {
        const edits = await analysis.ask(document, (api, snapshot) =>
          api.rename(snapshot, document.offsetAt(position), to),
        );
        if (edits && 'refusal' in edits) throw new Error(edits.refusal);
        return edits && toWorkspaceEdit(document, edits);
      },
    }),
    languages.registerDocumentSymbolProvider(CHAT_LANGUAGE, {
      async provideDocumentSymbols(document) {
        const items = await analysis.ask(document, (api, snapshot) => api.outline(snapshot));
        return items?.map((item) => toSymbol(document, item));
      },
    }),
  ];
}

function toSymbol(document: vscode.TextDocument, item: OutlineItem): vscode.DocumentSymbol {
  const range = toEditorRange(document, item);
  const symbol = new vscode.DocumentSymbol(
    item.name,
    item.detail,
    KINDS[item.kind],
    range,
    range.with({ end: range.start }),
  );
  symbol.children = item.children.map((child) => toSymbol(document, child));
  return symbol;
}
