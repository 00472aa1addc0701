import * as vscode from 'vscode';
import type { Target } from '../../profiles/types';
import { chatDocumentFor, visibleChat } from '../chat-on-screen';
import { originOf } from './keys';
import type { Endpoints } from './registry';

export type TargetItem = vscode.QuickPickItem & { target: Target };

export function targetItems(endpoints: Endpoints): TargetItem[] {
  return endpoints.targets.map(itemFor);
}

export function itemFor(target: Target): TargetItem {
  return {
    label: target.name,
    description: [target.profile.title, originOf(target)].filter(Boolean).join(' · '),
    target,
  };
}

/** The pickers also work with no file, or with the argument `default`, and then set the default endpoint. */
export async function chatInQuestion(argument: unknown): Promise<vscode.TextDocument | undefined> {
  if (argument === 'default') return undefined;
  return argument instanceof vscode.Uri ? chatDocumentFor(argument) : visibleChat();
}

export async function updateUserSetting(key: 'endpoints' | 'defaultEndpoint', value: unknown): Promise<void> {
  await vscode.workspace.getConfiguration('chatfile').update(key, value, vscode.ConfigurationTarget.Global);
}
