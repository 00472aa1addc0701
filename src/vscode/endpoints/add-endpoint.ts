import * as vscode from 'vscode';
import { PROJECT, REGION } from '../../profiles/clouds';
import { isBaseUrl, withoutRoute } from '../../profiles/definitions';
import { PROFILES } from '../../profiles/profiles';
import { profileOf } from '../../profiles/target';
import type { EndpointDefinition, Profile, Target } from '../../profiles/types';
import { updateUserSetting } from './choices';
import { askForKey } from './key-prompts';
import type { Endpoints } from './registry';

const ANY_SERVER = PROFILES['openai-compatible'];

/** Asks for a kind, an address and a name, and saves them in the user's settings. Then it offers to store a key. */
export async function addEndpoint(endpoints: Endpoints): Promise<Target | undefined> {
  const common = { title: vscode.l10n.t('Add an Endpoint'), ignoreFocusOut: true };
  const kinds = Object.values(PROFILES)
    .filter(({ runsIn }) => !runsIn)
    // Most servers of one's own are of this kind, and the list is too long to show whole.
    .sort((a, b) => Number(b === ANY_SERVER) - Number(a === ANY_SERVER))
    .map((profile) => ({ label: profile.name, description: profile.title, profile }));
  const kind = await vscode.window.showQuickPick(kinds, {
    ...common,
    placeHolder: vscode.l10n.t('What kind of server is it?'),
  });
  if (!kind) return undefined;
  const address = await (kind.profile.cloud ? askForPlace : askForBaseUrl)(kind.profile, common);
  if (!address) return undefined;
  const name = await vscode.window.showInputBox({
    ...common,
    prompt: vscode.l10n.t('A name for chat files to call it by.'),
    validateInput: (typed) => faultInName(endpoints, typed.trim()),
  });
  if (name === undefined) return undefined;
  const definition = { type: kind.profile.name, ...address };
  await updateUserSetting('endpoints', { ...endpoints.setting, [name.trim()]: definition });
  const target = endpoints.named(name.trim());
  if (!target.ok) return undefined;
  // Many servers list their models to anyone, so only the user knows whether this one wants a key.
  if (!target.value.needsKey && !kind.profile.cloud) await askForKey(endpoints, target.value);
  return target.value;
}

type Address = Pick<EndpointDefinition, 'baseUrl' | 'region' | 'project'>;

async function askForBaseUrl(profile: Profile, common: vscode.InputBoxOptions): Promise<Address | undefined> {
  const baseUrl = await vscode.window.showInputBox({
    ...common,
    prompt: vscode.l10n.t('Its base URL: what goes before /chat/completions, /chat or /messages.'),
    value: profile.baseUrl,
    validateInput: (typed) =>
      isBaseUrl(typed.trim())
        ? undefined
        : vscode.l10n.t('Give an http:// or https:// address with no password in it.'),
  });
  return baseUrl === undefined ? undefined : { baseUrl: withoutRoute(baseUrl.trim()) };
}

/** A cloud's address follows from its region and project. */
async function askForPlace({ cloud }: Profile, common: vscode.InputBoxOptions): Promise<Address | undefined> {
  const ask = async (prompt: string, pattern: RegExp, value?: string): Promise<string | undefined> => {
    const validateInput = (typed: string): string | undefined =>
      pattern.test(typed.trim()) ? undefined : vscode.l10n.t('Give the id, which has no spaces or capitals.');
    return (await vscode.window.showInputBox({ ...common, prompt, value, validateInput }))?.trim();
  };
  const region = await ask(vscode.l10n.t('Its region.'), REGION, cloud?.defaultRegion);
  if (region === undefined) return undefined;
  if (!cloud?.hasProjects) return { region };
  const project = await ask(vscode.l10n.t('The id of your project.'), PROJECT);
  return project === undefined ? undefined : { region, project };
}

function faultInName(endpoints: Endpoints, name: string): string | undefined {
  if (!/^\p{L}[\p{L}\p{N}_-]{0,23}$/u.test(name)) return vscode.l10n.t('Use up to 24 letters, digits, - and _.');
  return profileOf(name) || name in endpoints.setting ? vscode.l10n.t('That name is taken.') : undefined;
}
