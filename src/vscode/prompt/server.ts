import * as vscode from 'vscode';
import { serverModel, serverTokens, type ServerLink } from '../../endpoints/raw/server';
import { verifyPrompt } from '../../endpoints/raw/verify';
import { loadTemplate } from '../../prompt/source/load';
import type { LoadProblem } from '../../prompt/source/types';
import { loadChat } from '../analysis/load';
import { chatNameOf } from '../files/chat-names';
import { notify } from '../notify';
import { readOnlyTexts } from '../read-only-texts';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { templateAccess } from './access';
import { promptsOf } from './prompts';

const offerText = readOnlyTexts('chatfile-prompt');

export async function loadFromServer(services: Services, document: vscode.TextDocument): Promise<void> {
  await askServer(services, document, async (link) => {
    const model = await serverModel(link);
    if (model.ok) promptsOf(services).servers.set(link.target.baseUrl, model);
    return model;
  });
}

export async function countWithServer(services: Services, document: vscode.TextDocument): Promise<void> {
  const prompts = promptsOf(services);
  await prompts.current(document);
  const contents = await prompts.api.promptContents(document.uri.toString());
  const tokens = contents && (await askServer(services, document, (link) => serverTokens(link, contents.text)));
  if (!tokens) return;
  await prompts.api.useTokens(document.uri.toString(), contents.text, tokens);
  prompts.invalidate();
}

export async function verifyWithServer(services: Services, document: vscode.TextDocument): Promise<void> {
  const { chat } = await loadChat(services, document);
  const verified = await askServer(services, document, async (link) => {
    const access = { ...templateAccess(services, document.uri), server: () => serverModel(link) };
    const loaded = await loadTemplate(chat, access, link.target.model);
    return loaded.ok ? verifyPrompt(chat, loaded, link) : loaded;
  });
  if (!verified) return;
  if (verified.ours === verified.theirs)
    return void notify('Information', vscode.l10n.t('The server’s prompt is the same as ours.'));
  const show = (side: string, text: string): vscode.Uri =>
    offerText(services, vscode.Uri.file(`/${side}.txt`).with({ query: crypto.randomUUID() }), withSpaceMarked(text));
  const title = vscode.l10n.t('{0}: Chatfile’s prompt ↔ the server’s', chatNameOf(document.uri));
  await vscode.commands.executeCommand(
    'vscode.diff',
    show('chatfile', verified.ours),
    show('server', verified.theirs),
    title,
  );
}

/** Puts one question to the chat's llama.cpp server, and tells the user if that fails. */
async function askServer<Answer extends { ok: true }>(
  services: Services,
  document: vscode.TextDocument,
  ask: (link: ServerLink) => Promise<Answer | LoadProblem>,
): Promise<Answer | undefined> {
  if (!requireTrust()) return undefined;
  const { endpoints } = services;
  const resolved = endpoints.resolve((await loadChat(services, document)).chat);
  const target = resolved.ok ? resolved.value : undefined;
  if (!target || !target.profile.llamaRoutes) {
    const message = vscode.l10n.t('This asks a llama.cpp server. Choose an endpoint of that type first.');
    return void notify('Warning', message, [vscode.l10n.t('Select Endpoint'), 'chatfile.selectEndpoint', document.uri]);
  }
  const connection = { fetch, key: await endpoints.keys.find(target) };
  const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Asking {0}', target.name) };
  const link = { target, connection, signal: new AbortController().signal };
  const answer = await vscode.window.withProgress(progress, () => ask(link));
  return answer.ok ? answer : void notify('Error', answer.message);
}

/** The diff editor would hide white space at the ends of lines, which is where templates differ most. */
function withSpaceMarked(text: string): string {
  const marked = text
    .replaceAll('\r', '␍')
    .replaceAll('\n', '↵\n')
    .replace(/^[ \t]/gm, '⎸$&');
  return `⟦${marked}⟧`;
}
