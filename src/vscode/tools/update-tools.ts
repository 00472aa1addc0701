import * as vscode from 'vscode';
import type { LoadedChat } from '../../chat/loaded';
import { driftOf, editsForDrift, whyToolsUnreadable, type Drift } from '../../convert/tools/drift';
import { offerOfHandlers, type ToolsInCode } from '../../handlers/definitions';
import { faultIn, loadChat } from '../analysis/load';
import { uriOf } from '../analysis/locations';
import { fileNameOf } from '../chat-document';
import { reportUnchanged, toWorkspaceEdit } from '../edit';
import { notify, type NextStep } from '../notify';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { approve } from './approvals';
import { setupFor } from './setup';

/** The editor's `chatfile tools --write`. The changes are left unsaved, and are one step of Undo. */
export async function updateTools(services: Services, document: vscode.TextDocument): Promise<void> {
  if (!requireTrust()) return;
  const loaded = await loadUsable(services, document);
  const offer = loaded && (await readOffer(services, document.uri, loaded));
  // The chat may have been edited while the code was loading.
  const latest = offer && (await loadUsable(services, document));
  if (!latest) return;
  const drift = await apply(document, latest, offer);
  if (!drift) return;
  for (const line of [...offer.problems, ...offer.notes, ...drift.map(({ message }) => message)])
    services.log.info(line);
  report(offer, drift);
}

async function loadUsable(services: Services, document: vscode.TextDocument): Promise<LoadedChat | undefined> {
  const loaded = await loadChat(services, document, { mayAsk: true });
  const fault = faultIn(loaded, whyToolsUnreadable);
  if (fault) void notify('Error', fault.message);
  return fault ? undefined : loaded;
}

/** Gives nothing if the user cancels, or refuses to have some code run. */
async function readOffer(services: Services, uri: vscode.Uri, { chat }: LoadedChat): Promise<ToolsInCode | undefined> {
  const stopper = new AbortController();
  const title = vscode.l10n.t('Reading the tools of the handlers');
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const offer = await vscode.window.withProgress(options, (_, token) => {
    token.onCancellationRequested(() => stopper.abort());
    return offerOfHandlers(chat, {
      setup: setupFor(services, uri),
      signal: stopper.signal,
      async approve(permission) {
        if (!stopper.signal.aborted && !(await approve(services, permission))) stopper.abort();
        return !stopper.signal.aborted;
      },
    });
  });
  return stopper.signal.aborted ? undefined : offer;
}

async function apply(chat: vscode.TextDocument, loaded: LoadedChat, offer: ToolsInCode): Promise<Drift[] | undefined> {
  const documents = new Map<string, vscode.TextDocument>();
  for (const file of new Set(driftOf(loaded, offer).map(({ place }) => place.file.path)))
    documents.set(file, file === loaded.path ? chat : await vscode.workspace.openTextDocument(uriOf(file)));
  const [first] = documents.values();
  if (!first) return [];
  // The editor's text of a file has no byte-order mark and one kind of line end, so its offsets may not be the disk's.
  const texts = new Map([...documents].map(([file, document]) => [file, document.getText()]));
  const drift = driftOf(loaded.withTexts(texts), offer);
  const workspaceEdit = new vscode.WorkspaceEdit();
  for (const edit of editsForDrift(drift)) toWorkspaceEdit(documents.get(edit.file)!, [edit], workspaceEdit);
  if (!(await vscode.workspace.applyEdit(workspaceEdit))) return void reportUnchanged(first);
  // Undo acts on the file in view, so that must be one which has changed.
  if (!documents.has(loaded.path)) await vscode.window.showTextDocument(first, { preview: false });
  return drift;
}

function report({ tools, problems, notes }: ToolsInCode, drift: Drift[]): void {
  const names = (kind: Drift['kind']): string =>
    [...new Set(drift.filter((one) => one.kind === kind).map(({ tool }) => tool))].join(', ');
  const [changed, added, removed] = [names('changed'), names('added'), names('removed')];
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, languageId }) => isDirty && languageId === 'python',
  );
  const sentences = [
    problems[0],
    removed && vscode.l10n.t('Removed: {0}.', removed),
    changed && vscode.l10n.t('Updated: {0}.', changed),
    added && vscode.l10n.t('Added: {0}.', added),
    drift.length === 0 && problems.length === 0 && tools.size > 0 && vscode.l10n.t('The tools are up to date.'),
    problems.length === 0 && notes[0],
    ...unsaved.map(({ uri }) => vscode.l10n.t('Unsaved changes to {0} were not read.', fileNameOf(uri))),
  ];
  const hasMore = drift.length + problems.length + notes.length > 0;
  const steps: NextStep[] = hasMore ? [[vscode.l10n.t('Show Log'), 'chatfile.showLog']] : [];
  void notify(problems.length > 0 ? 'Warning' : 'Information', sentences.filter(Boolean).join(' '), ...steps);
}
