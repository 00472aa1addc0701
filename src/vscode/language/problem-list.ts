import * as vscode from 'vscode';
import { addToGroup } from '../../common/groups';
import type { Marker } from '../../language/markers';
import { toLocation } from '../analysis/locations';
import { fileNameOf } from '../chat-document';

export const SOURCE = 'chatfile';

const SEVERITY = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** What one set of rules has found. Several open chats may find the same in a file that they share, which shows it once. */
export class ProblemList {
  private readonly collection = vscode.languages.createDiagnosticCollection(SOURCE);
  /** For each chat, its findings by the address of the file that they lie in. */
  private readonly reports = new Map<vscode.TextDocument, Map<string, vscode.Diagnostic[]>>();

  constructor(private readonly extension: vscode.Uri) {}

  set(chat: vscode.TextDocument, markers: Marker[]): void {
    const earlier = this.reports.get(chat)?.keys() ?? [];
    const report = new Map<string, vscode.Diagnostic[]>([[chat.uri.toString(), []]]);
    for (const marker of markers) {
      const { uri, range } = toLocation(chat, marker);
      addToGroup(report, uri.toString(), toDiagnostic(this.extension, chat, marker, range));
    }
    this.reports.set(chat, report);
    for (const file of new Set([...earlier, ...report.keys()])) this.show(file);
  }

  delete(chat: vscode.TextDocument): void {
    const files = this.reports.get(chat)?.keys() ?? [];
    this.reports.delete(chat);
    for (const file of files) this.show(file);
  }

  /** The open chats that have found something in a file. */
  reportersOf(file: vscode.Uri): vscode.TextDocument[] {
    return [...this.reports].flatMap(([chat, report]) => (report.get(file.toString())?.length ? chat : []));
  }

  dispose(): void {
    this.collection.dispose();
  }

  private show(file: string): void {
    const isItself = ([chat]: [vscode.TextDocument, unknown]): number => Number(chat.uri.toString() === file);
    const reports = [...this.reports]
      .filter(([, report]) => report.has(file))
      .sort((a, b) => isItself(b) - isItself(a));
    const keyOf = ({ range: { start }, message }: vscode.Diagnostic): string =>
      `${start.line}:${start.character} ${message}`;
    const shown = new Map<string, vscode.Diagnostic>();
    for (const diagnostic of reports.flatMap(([, report]) => report.get(file)!)) {
      if (!shown.has(keyOf(diagnostic))) shown.set(keyOf(diagnostic), diagnostic);
    }
    this.collection.set(vscode.Uri.parse(file), reports.length > 0 ? [...shown.values()] : undefined);
  }
}

export function toDiagnostic(
  extension: vscode.Uri,
  chat: vscode.TextDocument,
  marker: Marker,
  range = toLocation(chat, marker).range,
): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(range, marker.message, SEVERITY[marker.severity]);
  diagnostic.source = SOURCE;
  diagnostic.code = {
    value: marker.rule,
    target: vscode.Uri.joinPath(extension, 'docs', 'rules', `${marker.rule}.md`),
  };
  // A finding in a shared file may hold only for one chat's endpoint or template.
  if (marker.elsewhere) {
    const location = new vscode.Location(chat.uri, new vscode.Position(0, 0));
    const note = vscode.l10n.t('Found in checking {0}.', fileNameOf(chat.uri));
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(location, note)];
  }
  return diagnostic;
}
