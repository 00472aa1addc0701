// The two questions of Start Capture: which endpoint the app talks to, and where its conversations go.
import path from 'node:path';
import * as vscode from 'vscode';
import { hasAddress } from '../../capture/capture';
import type { Target } from '../../profiles/types';
import { targetItems } from '../endpoints/choices';
import { foldersOnDisk } from '../scope';
import type { Services } from '../services';

export interface CaptureChoice {
  target: Target;
  folder: string;
}

const LAST_CHOICE = 'capture.last';

export async function chooseCapture({ endpoints, context }: Services): Promise<CaptureChoice | undefined> {
  const last = context.workspaceState.get<{ endpoint: string; typed?: string }>(LAST_CHOICE);
  const first = last?.endpoint ?? endpoints.defaultName;
  const items = targetItems(endpoints)
    .filter(({ target }) => hasAddress(target))
    .sort((a, b) => Number(b.label === first) - Number(a.label === first));
  const title = vscode.l10n.t('Which endpoint does your app talk to?');
  const target = (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.target;
  if (!target) return undefined;

  const [root] = foldersOnDisk();
  const typed = root ? await typeFolder(last?.typed ?? 'captured') : (await pickFolder())?.fsPath;
  if (!typed) return undefined;
  await context.workspaceState.update(LAST_CHOICE, { endpoint: target.name, typed });
  return { target, folder: path.resolve(root?.fsPath ?? '', typed) };
}

async function typeFolder(value: string): Promise<string | undefined> {
  const prompt = vscode.l10n.t('A folder for the conversations, from the root of the workspace.');
  return (await vscode.window.showInputBox({ prompt, value }))?.trim();
}

export async function pickFolder(): Promise<vscode.Uri | undefined> {
  return (await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false }))?.[0];
}
