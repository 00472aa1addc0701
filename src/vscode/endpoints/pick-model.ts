import * as vscode from 'vscode';
import type { Target } from '../../profiles/types';
import { askForKey } from './key-prompts';
import { originOf } from './keys';
import type { Endpoints } from './registry';

/** A row with `before` chooses nothing: that is done, and the list is asked for again. */
type ModelItem = vscode.QuickPickItem & { model?: string; before?: () => unknown };

/** Lists the endpoint's models. A name can be typed at any time, so a slow or silent server is no obstacle. */
export async function pickModel(endpoints: Endpoints, target: Target): Promise<{ model?: string } | undefined> {
  const picker = vscode.window.createQuickPick<ModelItem>();
  const closed = new AbortController();
  const setKey = { label: `$(key) ${vscode.l10n.t('Set API Key…')}`, before: () => askForKey(endpoints, target) };
  let listed: string[] = [];
  let extras: ModelItem[] = [];
  const fill = (): void => {
    const names = [...new Set([target.model ?? [], listed].flat())];
    const typed = picker.value.trim();
    const own = typed === '' || names.includes(typed) ? [] : [typed];
    picker.items = [
      ...names.map((model) => ({ label: model, model })),
      ...own.map((model) => ({ label: vscode.l10n.t('Use "{0}"', model), model, alwaysShow: true })),
      ...extras,
    ];
  };
  picker.title = vscode.l10n.t('Model on {0}', target.name);
  picker.placeholder = vscode.l10n.t('Choose a model, or type its name');
  picker.ignoreFocusOut = true;
  picker.busy = true;
  picker.onDidChangeValue(fill);
  fill();
  void endpoints.listModels(target, closed.signal).then((result) => {
    if (closed.signal.aborted) return;
    picker.busy = false;
    const keyRows = originOf(target) === '' ? [] : [setKey];
    if (result.ok) [listed, extras] = [result.value, keyRows];
    else if (result.kind === 'key') extras = [{ ...setKey, detail: result.message, alwaysShow: true }];
    else {
      // Enter lands on the first of these, so that is one that changes nothing.
      const again = { label: `$(refresh) ${vscode.l10n.t('Try Again')}`, detail: result.message, before: () => {} };
      const none = {
        label: vscode.l10n.t('Name no model'),
        description: vscode.l10n.t('removes the model that is named now'),
      };
      extras = [again, ...keyRows, none];
    }
    fill();
  });
  const chosen = await new Promise<ModelItem | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  closed.abort();
  picker.dispose();
  if (!chosen?.before) return chosen && { model: chosen.model };
  await chosen.before();
  return pickModel(endpoints, target);
}
