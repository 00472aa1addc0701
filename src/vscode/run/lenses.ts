import * as vscode from 'vscode';
import { finalAnswer } from '../../chat/progress';
import { CHAT_LANGUAGE, chatFileOf, lengthOf } from '../chat-document';
import { isReplayedExample } from '../files/example-copies';
import type { Services } from '../services';

/** Lenses are asked for after every edit, and parsing more than this would be felt. */
const MAX_PARSED_LENGTH = 200_000;

export function registerRunLenses(services: Services): void {
  const changed = new vscode.EventEmitter<void>();
  services.context.subscriptions.push(
    changed,
    services.endpoints.onDidChange(() => changed.fire()),
    services.runs.onDidUpdate(({ event }) => (!event || event.type === 'end') && changed.fire()),
    vscode.languages.registerCodeLensProvider(CHAT_LANGUAGE, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document) =>
        actionsFor(services, document).map(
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

function actionsFor({ runs, endpoints, context }: Services, document: vscode.TextDocument): [string, string][] {
  const preview: [string, string] = [vscode.l10n.t('Preview'), 'openPreview'];
  if (runs.stateOf(document.uri)?.running) return [[`$(debug-stop) ${vscode.l10n.t('Stop')}`, 'stop'], preview];
  const chat = lengthOf(document) <= MAX_PARSED_LENGTH ? chatFileOf(document).chat : undefined;
  const target = chat && endpoints.resolve(chat);
  const where = isReplayedExample(context, document.uri)
    ? vscode.l10n.t('Replays a recording; select an endpoint to go live')
    : target?.ok
      ? [target.value.name, target.value.model].filter(Boolean).join(' · ')
      : vscode.l10n.t('Select Endpoint');
  const retry: [string, string][] = chat && finalAnswer(chat) ? [[vscode.l10n.t('Retry'), 'retry']] : [];
  return [
    [`$(play) ${vscode.l10n.t('Run')}`, 'run'],
    [vscode.l10n.t('Step'), 'step'],
    ...retry,
    preview,
    [where, 'selectEndpoint'],
  ];
}
