import * as vscode from 'vscode';
import type { HubAccess, TemplateAccess } from '../../prompt/source/types';
import { resolvePath } from '../../trust/paths';
import type { Permission } from '../../trust/types';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { approve, isApproved } from '../tools/approvals';

const TOKEN_KEY = 'Hugging Face';

/** A prompt is rendered on each keystroke, so "Allow Once" lasts until the window closes. */
const allowedForNow = new Set<string>();

export function mayRead(services: Services, permission: Permission): boolean {
  return allowedForNow.has(permission.fingerprint) || isApproved(services, permission);
}

export async function askToRead(services: Services, permission: Permission): Promise<boolean> {
  if (mayRead(services, permission)) return true;
  const isAllowed = await approve(services, permission);
  if (isAllowed && !isApproved(services, permission)) allowedForNow.add(permission.fingerprint);
  return isAllowed;
}

/** Edits to the files that a chat names count before they are saved. The chat's own text travels apart from these. */
export function unsavedFiles(chat?: vscode.TextDocument): Map<string, string> {
  const edited = vscode.workspace.textDocuments.filter(
    (each) => each.isDirty && each.uri.scheme === 'file' && each !== chat,
  );
  return new Map(edited.map((each) => [realPathOfEdited(each), each.getText()]));
}

const realPaths = new WeakMap<vscode.TextDocument, { version: number; path: string }>();

/** The disk is asked once for each version. A rename leaves hundreds of chats unsaved, and each one's check lists them all. */
export function realPathOfEdited(document: vscode.TextDocument): string {
  const { version, uri } = document;
  if (realPaths.get(document)?.version !== version) realPaths.set(document, { version, path: realPathOf(uri) });
  return realPaths.get(document)!.path;
}

export function realPathOf(uri: vscode.Uri): string {
  return resolvePath(uri.fsPath, uri.fsPath);
}

/** For showing something: it asks nothing and uses no network. */
export function templateAccess(services: Services, uri: vscode.Uri): TemplateAccess {
  const approve = (permission: Permission): Promise<boolean> => Promise.resolve(mayRead(services, permission));
  return { scope: scopeOf(uri), unsaved: unsavedFiles(), approve };
}

/** For a command of the user's, which may ask for approval and download. */
export async function templateAccessForRun(services: Services, uri: vscode.Uri): Promise<TemplateAccess> {
  let status: vscode.Disposable | undefined;
  const hub = await hubAccess(services, new AbortController().signal, (message) => {
    status?.dispose();
    status = vscode.window.setStatusBarMessage(message, 2000);
  });
  return { ...templateAccess(services, uri), approve: (permission) => askToRead(services, permission), hub };
}

export async function hubAccess(
  services: Services,
  signal: AbortSignal,
  report: (message: string) => void,
): Promise<HubAccess> {
  const token = (await services.context.secrets.get(TOKEN_KEY)) ?? (process.env.HF_TOKEN?.trim() || undefined);
  const progress: HubAccess['progress'] = (file, bytes) =>
    report(vscode.l10n.t('Downloading {0}: {1} MB', file, (bytes / 1e6).toFixed(1)));
  return { fetch, signal, token, progress };
}

/** Gives whether a token was set. */
export async function askForHubToken({ context }: Services): Promise<boolean> {
  const typed = await vscode.window.showInputBox({
    title: vscode.l10n.t('Hugging Face Token'),
    prompt: vscode.l10n.t('A read token, for gated and private models. Leave it empty to forget the stored one.'),
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : vscode.l10n.t('This is not a token.')),
  });
  const token = typed?.trim();
  if (token !== undefined) await (token ? context.secrets.store(TOKEN_KEY, token) : context.secrets.delete(TOKEN_KEY));
  return Boolean(token);
}
