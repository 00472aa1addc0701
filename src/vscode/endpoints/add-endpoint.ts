import * as vscode from 'vscode';
import { isBaseUrl } from '../../profiles/definitions';
import { PROFILES } from '../../profiles/profiles';
import { profileOf } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { updateUserSetting } from './choices';
import type { Endpoints } from './registry';

/** Asks for a kind, an address and a name, and saves them in the user's settings. */
export async function addEndpoint(endpoints: Endpoints): Promise<Target | undefined> {
  const common = { title: vscode.l10n.t('Add an Endpoint'), ignoreFocusOut: true };
  const kinds = Object.values(PROFILES)
    .filter(({ runsIn }) => !runsIn)
    .map((profile) => ({ label: profile.name, description: profile.title, profile }));
  const kind = await vscode.window.showQuickPick(kinds, {
    ...common,
    placeHolder: vscode.l10n.t('What kind of server is it?'),
  });
  if (!kind) return undefined;
  const baseUrl = await vscode.window.showInputBox({
    ...common,
    prompt: vscode.l10n.t('Its base URL: what goes before /chat/completions, /chat or /messages.'),
    value: kind.profile.baseUrl,
    validateInput: (typed) =>
      isBaseUrl(typed.trim())
        ? undefined
        : vscode.l10n.t('Give an http:// or https:// address with no password in it.'),
  });
  if (baseUrl === undefined) return undefined;
  const name = await vscode.window.showInputBox({
    ...common,
    prompt: vscode.l10n.t('A name for chat files to call it by.'),
    validateInput: (typed) => faultInName(endpoints, typed.trim()),
  });
  if (name === undefined) return undefined;
  const definition = { type: kind.profile.name, baseUrl: baseUrl.trim() };
  await updateUserSetting('endpoints', { ...endpoints.setting, [name.trim()]: definition });
  const target = endpoints.named(name.trim());
  return target.ok ? target.value : undefined;
}

function faultInName(endpoints: Endpoints, name: string): string | undefined {
  if (!/^\p{L}[\p{L}\p{N}_-]{0,23}$/u.test(name)) return vscode.l10n.t('Use up to 24 letters, digits, - and _.');
  return profileOf(name) || name in endpoints.setting ? vscode.l10n.t('That name is taken.') : undefined;
}
