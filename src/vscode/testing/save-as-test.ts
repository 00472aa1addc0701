import * as vscode from 'vscode';
import { analysisOf } from '../analysis/analysis';
import { faultIn, loadChat } from '../analysis/load';
import { editChat, isMisread, reportUnchanged } from '../edit';
import { notify } from '../notify';
import { reveal } from '../reveal';
import type { Services } from '../services';

export async function saveAsTest(services: Services, document: vscode.TextDocument): Promise<void> {
  const loaded = await loadChat(services, document, { mayAsk: true });
  const fault = faultIn(loaded);
  if (fault) return void notify('Error', fault.message);
  const analysis = analysisOf(services);
  const plan = await analysis.ask(document, (api, snapshot) => api.planTest(snapshot), analysis.slow);
  if (!plan) return document.isClosed ? undefined : saveAsTest(services, document);
  if (!plan.ok) return void notify(plan.kind === 'no-answer' ? 'Information' : 'Warning', plan.message);
  const { edits, losses, range } = plan.value;
  if (losses.length > 0 && !(await acceptsLosses(losses))) return;

  let isCurrent = true;
  const isEdited = await editChat(document, ({ json }) => {
    isCurrent = json.text === loaded.own.json.text;
    return isCurrent ? edits : [];
  });
  if (!isEdited) return reportUnchanged(document);
  // The text changed while the plan was made or shown.
  if (!isCurrent) return saveAsTest(services, document);
  await reveal(document, range);
  const maySave = !document.isUntitled && !(await isMisread(document));
  const isSaved = maySave && (!document.isDirty || (await document.save()));
  const message = isSaved
    ? vscode.l10n.t('Saved as a test. Record it from the Testing view to replay it without a key.')
    : vscode.l10n.t('The test is in the editor. Save the file to keep it.');
  vscode.window.setStatusBarMessage(message, 8000);
}

async function acceptsLosses(losses: string[]): Promise<boolean> {
  const question = vscode.l10n.t('Saving this run as a test takes something out of the file. Undo brings it back.');
  const goAhead = vscode.l10n.t('Save as Test');
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail: losses.join('\n\n') }, goAhead)) ===
    goAhead
  );
}
