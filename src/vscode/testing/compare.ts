import * as vscode from 'vscode';
import type { Target } from '../../profiles/types';
import { testsOf } from '../../testing/cases';
import { groundingVariants, modelVariants } from '../../testing/comparison';
import { loadChat } from '../analysis/load';
import { notify } from '../notify';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { ComparePanel } from './compare-panel';

const LIST_TIMEOUT_MS = 10_000;

export async function compareVariants(services: Services, document: vscode.TextDocument): Promise<void> {
  if (!requireTrust()) return;
  const { chat } = await loadChat(services, document, { mayAsk: true });
  if (testsOf(chat)[0]?.variant) return new ComparePanel(services, document.uri).run('replay');
  void notify(
    'Information',
    vscode.l10n.t('This file has no "variants". These two comparisons need none.'),
    [vscode.l10n.t('Compare Models'), 'chatfile.compareModels', document.uri],
    [vscode.l10n.t('Compare Grounding Modes'), 'chatfile.compareGrounding', document.uri],
  );
}

export async function compareGrounding(services: Services, document: vscode.TextDocument): Promise<void> {
  if (await liveTarget(services, document))
    await new ComparePanel(services, document.uri, groundingVariants()).run('live');
}

export async function compareModels(services: Services, document: vscode.TextDocument): Promise<void> {
  const target = await liveTarget(services, document);
  const models = target && (await pickModels(services, target));
  if (models?.length) await new ComparePanel(services, document.uri, modelVariants(models)).run('live');
}

/** Asks for an endpoint if the file has none to use. */
async function liveTarget(services: Services, document: vscode.TextDocument): Promise<Target | undefined> {
  if (!requireTrust()) return undefined;
  const resolve = async (): Promise<Target | undefined> => {
    const target = services.endpoints.resolve((await loadChat(services, document, { mayAsk: true })).chat);
    return target.ok ? target.value : undefined;
  };
  if (!(await resolve())) await vscode.commands.executeCommand('chatfile.selectEndpoint', document.uri);
  return resolve();
}

interface ModelItem extends vscode.QuickPickItem {
  keys: { endpoint?: string; model: string };
}

/** Offers the endpoint's models, and the model of each endpoint that the user defined. */
async function pickModels({ endpoints }: Services, target: Target): Promise<ModelItem['keys'][] | undefined> {
  const listed = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Listing the models of {0}', target.name) },
    () => endpoints.listModels(target, AbortSignal.timeout(LIST_TIMEOUT_MS)),
  );
  const title = vscode.l10n.t('Compare Models');
  if (!listed.ok) {
    const prompt = vscode.l10n.t('{0} gave no list of models. Type their names, separated by commas.', target.name);
    const typed = await vscode.window.showInputBox({ title, prompt, value: target.model });
    return [...new Set(typed?.match(/[^,\s]+/g))].map((model) => ({ model }));
  }
  const own = [...new Set([target.model ?? [], listed.value].flat())].map((model): ModelItem => {
    return { label: model, description: target.name, picked: model === target.model, keys: { model } };
  });
  const others = [...endpoints.definitions].flatMap(([endpoint, { model }]): ModelItem[] => {
    return model && endpoint !== target.name
      ? [{ label: model, description: endpoint, keys: { endpoint, model } }]
      : [];
  });
  const placeHolder = vscode.l10n.t('Each model that you pick is asked every case');
  const picked = await vscode.window.showQuickPick([...own, ...others], { title, placeHolder, canPickMany: true });
  return picked?.map(({ keys }) => keys);
}
