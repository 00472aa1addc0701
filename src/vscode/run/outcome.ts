import * as vscode from 'vscode';
import type { Failure } from '../../endpoints/types';
import { describePending } from '../../run/pending';
import type { RunOutcome } from '../../run/types';
import { faultIn, loadChat } from '../analysis/load';
import { chatNameOf } from '../files/chat-names';
import { isExampleCopy } from '../files/example-copies';
import type { NextStep } from '../notify';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { hasRecording } from './replay';

/** Says how a run ended, unless the file shows that by itself. */
export async function showOutcome(
  services: Services,
  document: vscode.TextDocument,
  outcome: RunOutcome,
): Promise<void> {
  if (!requireTrust()) return;
  const { uri } = document;
  const { notes = [], partial } = services.runs.stateOf(uri) ?? {};
  const say = (level: 'Information' | 'Error', sentences: Iterable<string>, ...steps: NextStep[]): Promise<void> =>
    services.runs.notices.show(uri, level, `${chatNameOf(uri)}: ${[...sentences].join(' ')}`, ...steps);
  const run: NextStep = [vscode.l10n.t('Run'), 'chatfile.run', uri];
  // Partial text is never written to the file, so the preview is where it stays.
  if (partial) void vscode.commands.executeCommand('chatfile.openPreview', uri);
  switch (outcome.status) {
    case 'finished': {
      const message = vscode.l10n.t('The chat already ends on an answer. Add a user message, or retry that answer.');
      return say('Information', [message], [vscode.l10n.t('Retry'), 'chatfile.retry', uri]);
    }
    case 'pending':
      return say('Information', new Set(outcome.calls.map(describePending)), run);
    case 'failed': {
      const { failure } = outcome;
      if (failure.kind !== 'stopped')
        return say('Error', [failure.message], ...(await nextSteps(services, document, failure)));
      // With partial text, the preview says so beneath it.
      return partial ? undefined : say('Information', [failure.message], run);
    }
    default:
      if (notes.length > 0) return say('Information', notes);
  }
}

async function nextSteps(services: Services, document: vscode.TextDocument, { kind }: Failure): Promise<NextStep[]> {
  const { uri } = document;
  const loaded = await loadChat(services, document);
  const fault = faultIn(loaded);
  if (fault) {
    const selection = new vscode.Range(fault.position, fault.position);
    return [[vscode.l10n.t('Go to Problem'), 'vscode.open', fault.uri ?? uri, { selection }]];
  }
  const again: NextStep = [vscode.l10n.t('Run Again'), 'chatfile.run', uri];
  const select: NextStep = [vscode.l10n.t('Select Endpoint'), 'chatfile.selectEndpoint', uri];
  const replay: NextStep[] = hasRecording(uri) ? [[vscode.l10n.t('Replay Recording'), 'chatfile.replay', uri]] : [];
  const embedded: NextStep = [vscode.l10n.t('Use the Embedded Model'), 'chatfile.useEmbeddedModel', uri];
  switch (kind) {
    case 'key':
      return [[vscode.l10n.t('Set API Key'), 'chatfile.setApiKey', uri], embedded, ...replay];
    case 'setup':
      return services.endpoints.resolve(loaded.chat).ok ? [select, ...replay] : [select, embedded, ...replay];
    case 'unreachable':
      return [again, select, ...replay];
    case 'stale':
      return isExampleCopy(uri) ? [select, embedded] : [select];
    default:
      return [again, [vscode.l10n.t('Show Log'), 'chatfile.showLog']];
  }
}
