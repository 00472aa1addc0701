import * as vscode from 'vscode';
import { catchingProblems } from '../../prompt/source/files';
import { hubFolder } from '../../prompt/source/hub-cache';
import { sourceNamed, splitName } from '../../prompt/source/load';
import { SERVER } from '../../prompt/source/model';
import { loadChat } from '../analysis/load';
import { asPlainText, notify } from '../notify';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { askForHubToken, askToRead, hubAccess } from './access';
import { promptsOf } from './prompts';
import { countWithServer, loadFromServer } from './server';

/** Does all that the view would not do by itself: asks for approval, downloads, and asks the server. */
export async function loadWhatIsNamed(
  services: Services,
  document: vscode.TextDocument,
  refreshes = true,
): Promise<void> {
  if (!requireTrust()) return;
  const { chat } = await loadChat(services, document, { mayAsk: true });
  const prompts = promptsOf(services);
  const { summary, permissions } = await prompts.current(document);
  for (const permission of permissions) await askToRead(services, permission);
  const [template, tokenizer] = (['template', 'tokenizer'] as const).map(
    (key) => splitName(sourceNamed(chat, key, {})).location,
  );
  // When nothing is missing, the command is a request for the newest files.
  const refresh = refreshes && !summary.problem && !summary.tokenizerProblem;
  for (const each of new Set([template, tokenizer]))
    if (each?.startsWith('hf:')) await download(services, each, refresh);
  const usesServer = template === SERVER || (!template && (summary.template?.label ?? SERVER).startsWith(SERVER));
  if (summary.hasServer && usesServer) await loadFromServer(services, document);
  prompts.invalidate();
  if (tokenizer === SERVER) await countWithServer(services, document);
}

/** Gives whether the model's files are now in the cache. A gated model leads to a question for a token. */
export async function download(services: Services, written: string, refresh: boolean): Promise<boolean> {
  if (!requireTrust()) return false;
  const stop = new AbortController();
  const options = { location: vscode.ProgressLocation.Notification, title: asPlainText(written), cancellable: true };
  const result = await vscode.window.withProgress(options, async (progress, token) => {
    token.onCancellationRequested(() => stop.abort());
    const hub = await hubAccess(services, stop.signal, (message) => progress.report({ message }));
    return catchingProblems(() => hubFolder(written, { ...hub, refresh }));
  });
  if (typeof result === 'string' || stop.signal.aborted) return !stop.signal.aborted;
  if (result.kind !== 'gated') {
    void notify('Error', result.message);
    return false;
  }
  const wantsToken = await vscode.window.showErrorMessage(asPlainText(result.message), vscode.l10n.t('Set Token'));
  return wantsToken !== undefined && (await askForHubToken(services)) && download(services, written, refresh);
}
