import * as vscode from 'vscode';
import { BUILT_IN } from '../../profiles/profiles';
import { notify } from '../notify';
import type { Services } from '../services';
import { chatInQuestion, itemFor, type TargetItem } from './choices';
import { modelsOf } from './connect';
import { originOf } from './keys';
import { adopt } from './select';

const PATIENCE_MS = 3000;
const LOCAL_NAMES = BUILT_IN.filter(({ place, sendsPrompt }) => place === 'local' && !sendsPrompt).map(
  ({ name }) => name,
);

/** Asks each of the named endpoints for its models, and offers those that answer. */
export async function findLocalServers(
  services: Services,
  argument: unknown,
  names: string[] = LOCAL_NAMES,
): Promise<void> {
  const document = await chatInQuestion(argument);
  const candidates = names
    .map((name) => services.endpoints.named(name))
    .flatMap((target) => (target.ok ? target.value : []));
  const answers = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Looking for local servers') },
    () => Promise.all(candidates.map((target) => probe(itemFor(target)))),
  );
  const found = answers.filter((item) => item !== undefined);
  if (found.length === 0) {
    const places = candidates.map((target) => `${target.profile.title} (${originOf(target)})`).join(', ');
    return void notify(
      'Information',
      vscode.l10n.t('No local server answered. Start one of these, or add an endpoint with its address: {0}.', places),
      [vscode.l10n.t('Look Again'), 'chatfile.findLocalServers', document?.uri ?? 'default', names],
      [vscode.l10n.t('Use the Embedded Model'), 'chatfile.useEmbeddedModel', document?.uri ?? 'default'],
      [vscode.l10n.t('Select Endpoint'), 'chatfile.selectEndpoint', document?.uri ?? 'default'],
    );
  }
  const chosen = await vscode.window.showQuickPick(found, { title: vscode.l10n.t('Local servers that answered') });
  if (chosen) await adopt(services, document, chosen.target);
}

/** No key is sent, since any program may be listening on that port. */
async function probe(item: TargetItem): Promise<TargetItem | undefined> {
  const models = await modelsOf({ ...item.target, needsKey: false }, undefined, AbortSignal.timeout(PATIENCE_MS));
  if (models.ok) return { ...item, detail: models.value.join(', ') || vscode.l10n.t('It has no model yet.') };
  return models.kind === 'key' ? { ...item, detail: vscode.l10n.t('It needs a key.') } : undefined;
}
