import * as vscode from 'vscode';
import { readChat } from '../../chat/read';
import { toJson } from '../../json/value';
import type { Glance } from '../../view/analysis';
import { CHAT_LANGUAGE } from '../chat-document';
import { isReplayedExample } from '../files/example-copies';
import type { Services } from '../services';

export function registerRunLenses(services: Services): void {
  const changed = new vscode.EventEmitter<void>();
  let revisions: vscode.Disposable | undefined;
  const glanceAt = async (document: vscode.TextDocument): Promise<Glance> => {
    const analysis = (await import('../analysis/analysis')).analysisOf(services);
    // The endpoint may be a base's.
    revisions ??= analysis.onDidRevise(() => changed.fire(), undefined, services.context.subscriptions);
    return analysis.quick.api.glance(analysis.snapshotOf(document));
  };
  services.context.subscriptions.push(
    changed,
    services.endpoints.onDidChange(() => changed.fire()),
    services.runs.onDidUpdate(({ event }) => (!event || event.type === 'end') && changed.fire()),
    vscode.languages.registerCodeLensProvider(CHAT_LANGUAGE, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) =>
        actionsFor(services, document, await glanceAt(document)).map(
          ([title, name]) =>
            new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
              title,
              command: `chatfile.${name}`,
              arguments: [document.uri],
            }),
        ),
    }),
  );
}

function actionsFor(
  { runs, endpoints, context }: Services,
  document: vscode.TextDocument,
  { endpoint, model, endsOnAnswer }: Glance,
): [string, string][] {
  const preview: [string, string] = [vscode.l10n.t('Preview'), 'openPreview'];
  if (runs.stateOf(document.uri)?.running) return [[`$(debug-stop) ${vscode.l10n.t('Stop')}`, 'stop'], preview];
  const target = endpoints.resolve(readChat(toJson({ endpoint, model })));
  const where = isReplayedExample(context, document.uri)
    ? vscode.l10n.t('Replays a recording; select an endpoint to go live')
    : target.ok
      ? [target.value.name, target.value.model].filter(Boolean).join(' · ')
      : vscode.l10n.t('Select Endpoint');
  const retry: [string, string][] = endsOnAnswer ? [[vscode.l10n.t('Retry'), 'retry']] : [];
  return [
    [`$(play) ${vscode.l10n.t('Run')}`, 'run'],
    [vscode.l10n.t('Step'), 'step'],
    ...retry,
    preview,
    [where, 'selectEndpoint'],
  ];
}
