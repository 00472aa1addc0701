import * as vscode from 'vscode';
import { inSteps, setTopLevel } from '../../chat/edit';
import { removeValue } from '../../json/edit';
import type { Target } from '../../profiles/types';
import { loadChat } from '../analysis/load';
import { chatNameOf } from '../files/chat-names';
import { editAndSave, reportUnchanged } from '../edit';
import { goLive } from '../files/example-copies';
import { notify } from '../notify';
import type { Services } from '../services';
import { addEndpoint } from './add-endpoint';
import { chatInQuestion, targetItems, updateUserSetting } from './choices';
import { askForKey } from './key-prompts';
import { pickModel } from './pick-model';
import type { Endpoints } from './registry';

export async function selectEndpoint(services: Services, argument: unknown): Promise<void> {
  const { endpoints } = services;
  const document = await chatInQuestion(argument);
  const current = (document && (await loadChat(services, document)).chat.endpoint) ?? endpoints.defaultName;
  const find = { label: `$(search) ${vscode.l10n.t('Find Local Servers…')}` };
  const add = { label: `$(add) ${vscode.l10n.t('Add an Endpoint…')}` };
  const targets = targetItems(endpoints).sort((a, b) => Number(b.label === current) - Number(a.label === current));
  const separator = { label: '', kind: vscode.QuickPickItemKind.Separator };
  const chosen = await vscode.window.showQuickPick<vscode.QuickPickItem & { target?: Target }>(
    [...targets, separator, find, add],
    {
      title: document ? vscode.l10n.t('Endpoint for {0}', chatNameOf(document.uri)) : vscode.l10n.t('Default endpoint'),
      matchOnDescription: true,
    },
  );
  if (chosen === find) return vscode.commands.executeCommand('chatfile.findLocalServers', document?.uri ?? 'default');
  const target = chosen === add ? await addEndpoint(endpoints) : chosen?.target;
  if (target) await adopt(services, document, target);
}

/** Asks for whatever the endpoint still needs, then names it in the file or, with no file, makes it the default. */
export async function adopt(
  services: Services,
  document: vscode.TextDocument | undefined,
  target: Target,
): Promise<void> {
  const { endpoints } = services;
  // Declining is no reason to stop: the model can be typed, and the key set later.
  if (target.needsKey && !(await endpoints.keys.find(target))) await askForKey(endpoints, target);
  const inUse = document && endpoints.resolve((await loadChat(services, document)).chat);
  const chosen = await pickModel(endpoints, inUse?.ok && inUse.value.name === target.name ? inUse.value : target);
  if (chosen) await use(services, document, target, chosen.model);
}

/** Asks nothing, since the default model will do. The first run asks about its download. */
export async function useEmbeddedModel(services: Services, argument: unknown): Promise<void> {
  const target = services.endpoints.named('embedded');
  if (!target.ok) return void notify('Error', target.message);
  const document = await chatInQuestion(argument);
  await use(services, document, target.value, document ? undefined : target.value.model);
}

async function use(
  { endpoints, context }: Services,
  document: vscode.TextDocument | undefined,
  target: Target,
  model: string | undefined,
): Promise<void> {
  if (!document) return makeDefault(endpoints, target, model);
  if (await nameInFile(document, target.name, model)) return goLive(context, document.uri);
  reportUnchanged(document);
}

function nameInFile(document: vscode.TextDocument, name: string, model: string | undefined): Promise<boolean> {
  return editAndSave(document, (file) =>
    inSteps(file, [
      (now) => setTopLevel(now, ['endpoint'], name),
      (now) => {
        if (model !== undefined) return setTopLevel(now, ['model'], model);
        // The base's model was meant for another endpoint, and only `null` overrides it.
        if (now.chat.root.has('extends')) return setTopLevel(now, ['model'], null);
        return now.chat.root.has('model') ? removeValue(now.json, ['model']) : [];
      },
    ]),
  );
}

async function makeDefault(endpoints: Endpoints, target: Target, model: string | undefined): Promise<void> {
  const { name, profile } = target;
  if (model !== target.model) {
    const definition = { type: profile.name, ...endpoints.definitions.get(name), model };
    await updateUserSetting('endpoints', { ...endpoints.setting, [name]: definition });
  }
  await updateUserSetting('defaultEndpoint', name);
  void notify('Information', vscode.l10n.t('Chats that name no endpoint now use {0}.', name));
}
