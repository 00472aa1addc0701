import * as vscode from 'vscode';
import type { Marker } from '../../language/markers';
import type { Analysis } from '../analysis/analysis';
import { toLocation } from '../analysis/locations';
import { chatNameOf } from '../files/chat-names';
import { reveal } from '../reveal';

type Row = vscode.QuickPickItem & { marker?: Marker };

const ICONS = { error: 'error', warning: 'warning', info: 'info', hint: 'lightbulb' };

/** Lists what each provider would say of the file. Moving through the list shows each place. */
export async function showProviders(analysis: Analysis, document: vscode.TextDocument): Promise<void> {
  const report = await analysis.ask(document, (api, snapshot) => api.providers(snapshot));
  if (!report) return;
  const placeOf = (marker: Marker): string => {
    const { uri, range } = toLocation(document, marker);
    const place = vscode.l10n.t('line {0}, {1}', range.start.line + 1, marker.rule);
    return marker.elsewhere ? `${chatNameOf(uri)}, ${place}` : place;
  };
  const rowsOf = (title: string, markers: Marker[]): Row[] =>
    markers.map((marker) => ({
      marker,
      label: `$(${ICONS[marker.severity]}) ${title}`,
      description: placeOf(marker),
      detail: marker.message.replaceAll('$(', '\\$('),
    }));
  const satisfied = report.providers.filter(({ markers }) => markers.length === 0).map(({ title }) => title);
  const verdict = report.common.length > 0 ? vscode.l10n.t('No further problems') : vscode.l10n.t('No problems');
  const rows: Row[] = [
    ...(satisfied.length > 0 ? [{ label: `$(pass) ${verdict}`, detail: satisfied.join(', ') }] : []),
    ...rowsOf(vscode.l10n.t('Every provider'), report.common),
    ...report.providers.flatMap(({ title, markers }) => rowsOf(title, markers)),
  ];
  const chosen = await vscode.window.showQuickPick(rows, {
    title: vscode.l10n.t('{0} on every provider', chatNameOf(document.uri)),
    placeHolder: vscode.l10n.t('Filter by provider or rule'),
    matchOnDescription: true,
    onDidSelectItem: ({ marker }: Row) => marker && reveal(document, marker, { preserveFocus: true }),
  });
  if (chosen?.marker) await reveal(document, chosen.marker);
}
