import { existsSync } from 'node:fs';
import { parse as splitWords } from 'shell-quote';
import * as vscode from 'vscode';
import { ok, type Result } from '../../common/result';
import { importServer, type ImportedServer } from '../../handlers/mcp/config';
import { parseDocument } from '../../json/parse';
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { asArray, asObject, isObject, toJsonObject } from '../../json/value';
import { notify } from '../notify';
import { foldersOnDisk } from '../scope';

type Choice = Result<ImportedServer> | undefined;

interface ServerItem extends vscode.QuickPickItem {
  choose(): Choice | Promise<Choice>;
}

/** Offers the servers of each `.vscode/mcp.json`, and one typed in. `folder` is the chat's. */
export async function pickServer(folder: string, title: string): Promise<Choice> {
  const configured = await Promise.all(foldersOnDisk().map((each) => itemsIn(each, folder)));
  const typed: ServerItem = {
    label: `$(edit) ${vscode.l10n.t('Enter a command or URL…')}`,
    choose: () => askForServer(title),
  };
  const items = [...configured.flat(), typed];
  const item = items.length === 1 ? typed : await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true });
  return item?.choose();
}

async function itemsIn(uri: vscode.Uri, folder: string): Promise<ServerItem[]> {
  const file = vscode.Uri.joinPath(uri, '.vscode', 'mcp.json');
  const { value } = parseDocument(await readConfig(file));
  return [...(asObject(valueAt(value, ['servers'])) ?? [])].flatMap(([name, entry]) => {
    if (!isObject(entry)) return [];
    const words = [entry.get('url') ?? entry.get('command') ?? '', ...(asArray(entry.get('args')) ?? [])];
    return {
      label: name,
      description: vscode.workspace.asRelativePath(file),
      detail: words.map(printAsText).join(' '),
      choose: () => importServer(name, entry, uri.fsPath, folder),
    };
  });
}

/** Most folders have no such file. One that is there and cannot be read is named, so that its servers are not just missing. */
async function readConfig(file: vscode.Uri): Promise<string> {
  try {
    return await readTextFile(file.fsPath);
  } catch (error) {
    const name = vscode.workspace.asRelativePath(file);
    if (existsSync(file.fsPath)) void notify('Warning', vscode.l10n.t('Skipped {0}: {1}.', name, whyUnreadable(error)));
    return '';
  }
}

async function askForServer(title: string): Promise<Choice> {
  const text = await vscode.window.showInputBox({
    title,
    ignoreFocusOut: true,
    prompt: vscode.l10n.t('The command that starts the server, or its URL'),
    validateInput: (typed) =>
      addressIn(typed) ? undefined : vscode.l10n.t('No shell reads this. Give one program and its arguments.'),
  });
  const mcp = text?.trim() ? addressIn(text) : undefined;
  return mcp && ok({ spec: toJsonObject({ mcp }), variables: new Map() });
}

function addressIn(text: string): { url: string } | { command: string[] } | undefined {
  if (/^\s*https?:\/\//i.test(text)) return { url: text.trim() };
  // On Windows a backslash is part of a path.
  const source = process.platform === 'win32' ? text.replaceAll('\\', '/') : text;
  try {
    const words = splitWords(source, (name) => `\${env:${name.replace(/^env:/, '')}}`);
    return words.every((word) => typeof word === 'string') ? { command: words } : undefined;
  } catch {
    return undefined;
  }
}
