import * as vscode from 'vscode';
import type { Range } from '../../json/parse';
import type { OutlineItem } from '../../language/outline';
import type { Link } from '../../language/paths';
import type { Span } from '../../language/spans';
import type { NamedThing } from '../../language/symbols';
import type { Analysis } from '../analysis/analysis';
import { editAcrossFiles, toLocation, toPosition, uriOf } from '../analysis/locations';
import { CHAT_LANGUAGE, toEditorRange } from '../chat-document';

const { SymbolKind } = vscode;

const START = { line: 1, column: 1 };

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
  const linksOf = (document: vscode.TextDocument): Promise<Link[] | undefined> =>
    analysis.ask(document, (api, snapshot) => api.links(snapshot));
  return [
    languages.registerDocumentLinkProvider(CHAT_LANGUAGE, {
      async provideDocumentLinks(document) {
        return (await linksOf(document))?.map((link) => {
          const fragment = link.at ? `L${link.at.line},${link.at.column}` : '';
          return new vscode.DocumentLink(toEditorRange(document, link), uriOf(link.file).with({ fragment }));
        });
      },
    }),
    languages.registerDefinitionProvider(CHAT_LANGUAGE, {
      async provideDefinition(document, position) {
        const link = (from: Range, to: Span | vscode.Location): vscode.LocationLink => {
          const { uri, range } = to instanceof vscode.Location ? to : toLocation(document, to);
          return { originSelectionRange: toEditorRange(document, from), targetUri: uri, targetRange: range };
        };
        const offset = document.offsetAt(position);
        const named = (await linksOf(document))?.find(({ start, end }) => start <= offset && offset <= end);
        if (named) return [link(named, new vscode.Location(uriOf(named.file), toPosition(named.at ?? START)))];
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
        const offset = document.offsetAt(position);
        const { definitions = [], uses = [] } =
          (await analysis.ask(document, (api, snapshot) => api.symbol(snapshot, offset, true), analysis.slow)) ?? {};
        return [...(includeDeclaration ? definitions : []), ...uses].map((span) => toLocation(document, span));
      },
    }),
    languages.registerRenameProvider(CHAT_LANGUAGE, {
      async prepareRename(document, position) {
        const symbol = await symbolAt(document, position);
        if (!symbol) throw new Error(vscode.l10n.t("Only a tool's name or a call's id can be renamed."));
        return { range: toEditorRange(document, symbol.range), placeholder: symbol.name };
      },
      async provideRenameEdits(document, position, to) {
        const offset = document.offsetAt(position);
        const edits = await analysis.ask(document, (api, snapshot) => api.rename(snapshot, offset, to), analysis.slow);
        if (edits && !edits.ok) throw new Error(edits.message);
        return edits && editAcrossFiles(document, edits.value);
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
