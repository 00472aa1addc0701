import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { editsToAddTools, nameOfTool } from '../../handlers/mcp/add-tools';
import type { ImportedServer } from '../../handlers/mcp/config';
import { listMcpTools, type McpListing } from '../../handlers/mcp/list-tools';
import { isEqual } from '../../json/compare';
import { valueAt } from '../../json/path';
import { asString, type JsonObject } from '../../json/value';
import { editOwn, loadChat } from '../analysis/load';
import { chatFileOf } from '../chat-document';
import { editChat, reportUnchanged } from '../edit';
import { notify } from '../notify';
import { requireTrust } from '../restricted';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { approve } from './approvals';
import { pickServer } from './pick-server';
import { setupFor } from './setup';

export async function importMcpTools(services: Services, document: vscode.TextDocument): Promise<void> {
  if (!requireTrust()) return;
  const title = vscode.l10n.t('Import Tools from MCP Server');
  const picked = await pickServer(scopeOf(document.uri).folder, title);
  if (!picked) return;
  if (!picked.ok) return fail(picked.message);
  const server = picked.value;
  const listing = await list(services, document.uri, server, title);
  if (!listing) return;
  if (!listing.ok) return listing.kind === 'failed' ? fail(listing.message) : undefined;
  if (listing.value.length === 0) return fail(vscode.l10n.t('The server has no tools.'));

  const tools = await pickTools(listing.value, chatFileOf(document).chat, title);
  if (tools.length === 0) return;
  const loaded = await loadChat(services, document, { mayAsk: true });
  if (
    !(await editChat(
      document,
      editOwn(loaded, (file) => editsToAddTools(file, tools, server.spec)),
    ))
  ) {
    return reportUnchanged(document);
  }
  const unset = [...server.variables.keys()].filter((name) => process.env[name] === undefined);
  if (unset.length > 0) {
    const message = vscode.l10n.t(
      "Secrets stay out of the chat file. To run these tools, set {0} in the editor's environment.",
      unset.join(', '),
    );
    void vscode.window.showWarningMessage(message);
  }
}

/** Gives nothing if the user gave up. */
async function list(
  services: Services,
  uri: vscode.Uri,
  server: ImportedServer,
  title: string,
): Promise<McpListing | undefined> {
  const env = { ...process.env };
  for (const [name, written] of server.variables) {
    const prompt = vscode.l10n.t('The value of {0}. It is used to list the tools, and is not saved.', name);
    env[name] ??=
      written ?? (await vscode.window.showInputBox({ title, prompt, password: true, ignoreFocusOut: true }));
    if (env[name] === undefined) return undefined;
  }
  const stopper = new AbortController();
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const listing = await vscode.window.withProgress(options, (_, token) => {
    token.onCancellationRequested(() => stopper.abort());
    const setup = { ...setupFor(services, uri), env };
    return listMcpTools(server.spec, setup, (permission) => approve(services, permission), stopper.signal);
  });
  return stopper.signal.aborted ? undefined : listing;
}

async function pickTools(tools: JsonObject[], chat: Chat, title: string): Promise<JsonObject[]> {
  const replacesOwn = (tool: JsonObject): boolean =>
    chat.tools.some(({ name, path }) => name === nameOfTool(tool) && !isEqual(valueAt(chat.root, path), tool));
  const items = tools.map((tool) => ({
    label: nameOfTool(tool),
    description: replacesOwn(tool) ? vscode.l10n.t('replaces the different tool of this name in the file') : undefined,
    detail: asString(valueAt(tool, ['function', 'description'])),
    picked: true,
    tool,
  }));
  const chosen = await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true });
  return chosen?.map(({ tool }) => tool) ?? [];
}

function fail(reason: string): void {
  void notify('Error', vscode.l10n.t('No tools were imported. {0}', reason));
}
