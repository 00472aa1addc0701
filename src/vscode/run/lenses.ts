import * as vscode from 'vscode';
import { finalAnswer } from '../../chat/progress';
import type { Chat } from '../../chat/types';
import { CHAT_LANGUAGE, lengthOf } from '../chat-document';
import { isReplayedExample } from '../files/example-copies';
import type { Services } from '../services';

/** Lenses are asked for after every edit, and parsing more than this would be felt. */
const MAX_PARSED_LENGTH = 200_000;

export function registerRunLenses(services: Services): void {
  const changed = new vscode.EventEmitter<void>();
  let revisions: vscode.Disposable | undefined;
  const read = async (document: vscode.TextDocument): Promise<Chat | undefined> => {
    const [{ analysisOf }, { loadChat }] = await Promise.all([
      import('../analysis/analysis'),
      import('../analysis/load'),
    ]);
    // The endpoint may be a base's.
    revisions ??= analysisOf(services).onDidRevise(() => changed.fire(), undefined, services.context.subscriptions);
    return lengthOf(document) <= MAX_PARSED_LENGTH ? (await loadChat(services, document)).chat : undefined;
  };
  services.context.subscriptions.push(
    changed,
    services.endpoints.onDidChange(() => changed.fire()),
    services.runs.onDidUpdate(({ event }) => (!event || event.type === 'end') && changed.fire()),
    vscode.languages.registerCodeLensProvider(CHAT_LANGUAGE, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) =>
        actionsFor(services, document, await read(document)).map(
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
  chat: Chat | undefined,
): [string, string][] {
  const preview: [string, string] = [vscode.l10n.t('Preview'), 'openPreview'];
  if (runs.stateOf(document.uri)?.running) return [[`$(debug-stop) ${vscode.l10n.t('Stop')}`, 'stop'], preview];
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
