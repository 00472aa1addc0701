import * as vscode from 'vscode';
import { missingKey } from '../../endpoints/endpoint';
import type { Target } from '../../profiles/types';
import { loadChat } from '../analysis/load';
import { notify, type NextStep } from '../notify';
import type { Services } from '../services';
import { chatInQuestion, targetItems } from './choices';
import { originOf, ownerOfKey } from './keys';
import type { Endpoints } from './registry';

/** A button passes its file, whose endpoint is then the one meant. From the palette, it asks which. */
export async function setApiKey(services: Services, argument: unknown): Promise<void> {
  const { endpoints } = services;
  const document = await chatInQuestion(argument);
  const current = document && endpoints.resolve((await loadChat(services, document)).chat);
  const isCurrent = ({ name }: Target): boolean => current?.ok === true && current.value.name === name;
  const items = targetItems(endpoints)
    .filter(({ target }) => originOf(target) !== '')
    .sort((a, b) => Number(isCurrent(b.target)) - Number(isCurrent(a.target)));
  const chosen =
    (argument instanceof vscode.Uri ? items.find(({ target }) => isCurrent(target)) : undefined) ??
    (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Set API Key') }));
  if (!chosen || !(await askForKey(endpoints, chosen.target))) return;
  const message = vscode.l10n.t('The key for {0} is saved.', ownerOfKey(chosen.target));
  if (!document || !isCurrent(chosen.target)) return void notify('Information', message);
  const run: NextStep = [vscode.l10n.t('Run'), 'chatfile.run', document.uri];
  void services.runs.notices.show(document.uri, 'Information', message, run);
}

/** Gives whether a key was stored. */
export async function askForKey(endpoints: Endpoints, target: Target): Promise<boolean> {
  const key = await vscode.window.showInputBox({
    title: vscode.l10n.t('API key for {0}', target.name),
    prompt: vscode.l10n.t("It is kept in the editor's secret storage, and sent only to {0}.", originOf(target)),
    placeHolder: target.needsKey ? undefined : vscode.l10n.t('Leave it empty if the server needs no key'),
    password: true,
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() === '' ? undefined : missingKey(target, typed.trim())?.message),
  });
  if (!key?.trim()) return false;
  await endpoints.keys.store(target, key.trim());
  return true;
}

export async function forgetApiKey({ endpoints: { keys } }: Services): Promise<void> {
  const stored = await keys.list();
  if (stored.length === 0) return void notify('Information', vscode.l10n.t('No key is stored.'));
  const chosen = await vscode.window.showQuickPick(stored, { title: vscode.l10n.t('Forget API Key') });
  if (!chosen) return;
  await keys.forget(chosen);
  void notify('Information', vscode.l10n.t('The key for {0} is forgotten.', chosen.label));
}
