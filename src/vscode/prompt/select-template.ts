import * as vscode from 'vscode';
import { setTopLevel } from '../../chat/edit';
import { BUILT_IN_NAMES, type BuiltInName } from '../../prompt/built-in/names';
import { SERVER } from '../../prompt/source/model';
import { pathFrom } from '../../trust/paths';
import { editChat, reportUnchanged } from '../edit';
import { requireOnDisk, scopeOf } from '../scope';
import type { Services } from '../services';
import { loadWhatIsNamed } from './load';
import { promptsOf } from './prompts';

const MODELS: Record<BuiltInName, string> = {
  'mistral-v3': 'Mistral 7B v0.3, Mixtral 8x22B, Large 2407',
  'mistral-v3-tekken': 'Nemo, Ministral 8B 2410, Pixtral 12B',
  'mistral-v7': 'Large 2411',
  'mistral-v7-tekken': 'Small 3, Small 3.1',
  'mistral-v11': 'Small 3.2',
  'mistral-v13': 'Ministral 3, Large 3, Devstral 2',
  'mistral-v15': 'Small 4, Medium 3.5',
  'command-a': 'Command A 03-2025, Command R7B',
};

interface Choice extends vscode.QuickPickItem {
  ask?: () => Thenable<string | undefined>;
}

export async function selectTemplate(services: Services, document: vscode.TextDocument): Promise<void> {
  const { t } = vscode.l10n;
  const { hasServer } = (await promptsOf(services).current(document)).summary;
  const choices: Choice[] = [
    { label: `$(cloud-download) ${t('Hugging Face model…')}`, ask: askForModel },
    {
      label: `$(file) ${t('File…')}`,
      description: '.jinja, tokenizer_config.json, .gguf',
      ask: () => askForPath(document, false),
    },
    { label: `$(folder) ${t('Model folder…')}`, ask: () => askForPath(document, true) },
    ...(hasServer ? [{ label: SERVER, description: t('Ask the llama.cpp server') }] : []),
    { label: t('Built in'), kind: vscode.QuickPickItemKind.Separator },
    ...BUILT_IN_NAMES.map((label) => ({ label, description: MODELS[label] })),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: t('Select Template'), matchOnDescription: true });
  const template = choice?.ask ? await choice.ask() : choice?.label;
  if (template === undefined || !(await setTemplate(document, template))) return;
  if (choice?.ask || template === SERVER) await loadWhatIsNamed(services, document, false);
}

export async function setTemplate(document: vscode.TextDocument, template: string): Promise<boolean> {
  const isSet = await editChat(document, (file) => setTopLevel(file, ['template'], template));
  if (!isSet) reportUnchanged(document);
  return isSet;
}

async function askForModel(): Promise<string | undefined> {
  const repoOf = (text: string): string | undefined =>
    /^(?:hf:|https:\/\/huggingface\.co\/)?([\w.-]+\/[\w.@-]+)(?:\/.*)?$/.exec(text.trim())?.[1];
  const typed = await vscode.window.showInputBox({
    title: vscode.l10n.t('Hugging Face Model'),
    prompt: vscode.l10n.t('Its template and tokenizer are downloaded, not its weights.'),
    placeHolder: 'org/model',
    validateInput: (text) =>
      repoOf(text) ? undefined : vscode.l10n.t('Write org/model, or paste the model’s address.'),
  });
  return typed && `hf:${repoOf(typed)}`;
}

async function askForPath(document: vscode.TextDocument, isFolder: boolean): Promise<string | undefined> {
  const { folder } = scopeOf(document.uri);
  const options = { defaultUri: vscode.Uri.file(folder), canSelectFiles: !isFolder, canSelectFolders: isFolder };
  const [picked] = (await vscode.window.showOpenDialog(options)) ?? [];
  if (!picked || !requireOnDisk(picked)) return undefined;
  const relative = pathFrom(folder, picked.fsPath);
  // A bare word could be taken for a built-in name.
  return /^[\w-]*$/.test(relative) ? `./${relative}` : relative;
}
