import * as vscode from 'vscode';
import { analysisOf } from '../analysis/analysis';
import type { ChatEdit } from '../edit';
import { notify } from '../notify';
import type { Services } from '../services';

/** `apply` makes the edit, and tells the user `done`. The panel has its own way, which offers Undo. */
export async function addCitations(
  services: Services,
  document: vscode.TextDocument,
  pointer: string,
  apply: (edit: ChatEdit, done: string) => Promise<unknown>,
): Promise<void> {
  const text = document.getText();
  const found = await analysisOf(services).ask(document, (api, snapshot) => api.citationsToAdd(snapshot, pointer));
  if (!found)
    return void notify('Warning', vscode.l10n.t('The file changed just then, so nothing was done. Try again.'));
  const { edits, count } = found;
  if (count === 0) {
    const message = vscode.l10n.t(
      'No uncited sentence of this answer is known to be supported. The judge may settle more.',
    );
    return void notify('Information', message, [vscode.l10n.t('Ask the Judge'), 'chatfile.judgeAnswer', document.uri]);
  }
  const done = count === 1 ? vscode.l10n.t('1 citation was added.') : vscode.l10n.t('{0} citations were added.', count);
  // The edits are offsets into this text, so one that a keystroke overtakes is dropped.
  await apply(({ json }) => (json.text === text ? edits : []), done);
}
