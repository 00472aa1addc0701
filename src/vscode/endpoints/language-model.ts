import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { MAX_CHARACTERS, ReplyDraft } from '../../endpoints/draft';
import { acceptedSettings } from '../../endpoints/settings';
import { functionSpecs } from '../../endpoints/tools';
import type { Endpoint, Failure, ReplyEvent } from '../../endpoints/types';
import { untilAborted } from '../../http/until-aborted';
import { toJson, toPlain } from '../../json/value';
import { outgoingFor } from '../../outgoing/outgoing';
import type { Outgoing } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { editorMessages } from './language-model-messages';

export async function listLanguageModels(): Promise<string[]> {
  return (await availableModels()).map(nameOf);
}

/** `model` is `vendor/id`, an id or a family. Without one, the editor's first model answers. */
export async function connectLanguageModel(target: Target): Promise<Endpoint | Failure> {
  const models = await availableModels();
  if (models.length === 0) {
    return {
      kind: 'setup',
      message: vscode.l10n.t('The editor has no language model. Sign in to Copilot, or choose another endpoint.'),
    };
  }
  const wanted = target.model;
  const model =
    models.find((each) => wanted === undefined || [nameOf(each), each.id].includes(wanted)) ??
    models.find(({ family }) => family === wanted);
  if (model) return { name: target.name, send: (chat, signal) => send(chat, target, model, signal) };
  const message = vscode.l10n.t(
    'The editor has no model named "{0}". It has: {1}.',
    wanted!,
    models.map(nameOf).join(', '),
  );
  return { kind: 'setup', message };
}

/** Some editors that are built on VS Code leave the API out. */
async function availableModels(): Promise<vscode.LanguageModelChat[]> {
  return (await (vscode as Partial<typeof vscode>).lm?.selectChatModels?.()) ?? [];
}

function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

async function* send(
  chat: Chat,
  target: Target,
  model: vscode.LanguageModelChat,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const outgoing = outgoingFor(chat, target);
  const messages = editorMessages(outgoing);
  const options = optionsFor(chat, outgoing, target);
  for (const message of outgoing.notes) yield { type: 'note', message };
  yield { type: 'request', url: `vscode:${nameOf(model)}`, body: '' };

  const draft = new ReplyDraft(outgoing.labels);
  const canceller = new vscode.CancellationTokenSource();
  const cancel = (): void => canceller.cancel();
  signal.addEventListener('abort', cancel);
  try {
    signal.throwIfAborted();
    const response = await untilAborted(Promise.resolve(model.sendRequest(messages, options, canceller.token)), signal);
    const parts = response?.stream[Symbol.asyncIterator]();
    // A provider need not heed cancellation, and Stop must not wait for it.
    for (let next; parts && (next = await untilAborted(parts.next(), signal)) && !next.done;) {
      take(next.value, draft);
      yield* draft.takeEvents();
      if (draft.size > MAX_CHARACTERS) throw new Error(vscode.l10n.t('The reply is too long.'));
    }
    signal.throwIfAborted();
    draft.setModel(nameOf(model));
    yield { type: 'reply', reply: draft.toReply(target) };
  } catch (error) {
    cancel();
    yield { type: 'failure', failure: failureOf(error, signal, draft.size > 0) };
  } finally {
    signal.removeEventListener('abort', cancel);
    canceller.dispose();
  }
}

function optionsFor(chat: Chat, outgoing: Outgoing, target: Target): vscode.LanguageModelChatRequestOptions {
  const { Auto, Required } = vscode.LanguageModelChatToolMode;
  const settings = new Map([...acceptedSettings(chat, target.profile, outgoing.notes), ...(target.extraBody ?? [])]);
  return {
    justification: vscode.l10n.t('Chatfile sends the chat file that you run.'),
    modelOptions: toPlain(settings) as Record<string, unknown>,
    toolMode: outgoing.toolChoice?.kind === 'required' ? Required : Auto,
    tools: functionSpecs(outgoing, target.profile).map(({ name, description = '', parameters }) => ({
      name,
      description,
      inputSchema: parameters === undefined ? undefined : (toPlain(toJson(parameters)) as object),
    })),
  };
}

function take(part: unknown, draft: ReplyDraft): void {
  if (part instanceof vscode.LanguageModelTextPart) draft.addText('content', part.value);
  if (part instanceof vscode.LanguageModelToolCallPart) {
    draft.addToCall(draft.openCall(), {
      id: part.callId,
      name: part.name,
      arguments: JSON.stringify(part.input ?? {}),
    });
  }
}

function failureOf(error: unknown, signal: AbortSignal, hadBegun: boolean): Failure {
  if (signal.aborted) return { kind: 'stopped', message: vscode.l10n.t('Stopped.') };
  const reason = error instanceof Error ? error.message : String(error);
  return {
    kind: hadBegun ? 'interrupted' : 'refused',
    message: vscode.l10n.t("The editor's model failed: {0}", reason),
  };
}
