import * as vscode from 'vscode';
import { ok, problem, type Result } from '../../common/result';
import { createEndpoint, type EndpointOptions } from '../../endpoints/endpoint';
import type { Endpoint, Failure } from '../../endpoints/types';
import type { EditorEvent, EditorMessage, EditorPart, EditorRequest } from '../../endpoints/vscode/wire';
import { fetchFrom } from '../../http/service';
import type { Target } from '../../profiles/types';

type NativePart = vscode.LanguageModelChatMessage['content'][number];

/** Editors before 1.106 have none. */
const DataPart = (vscode as { LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => NativePart })
  .LanguageModelDataPart;

export async function listLanguageModels(): Promise<string[]> {
  return (await availableModels()).map(nameOf);
}

/** `model` is `vendor/id`, an id or a family. Without one, the editor's first model answers. */
export async function connectLanguageModel(
  target: Target,
  options?: Partial<EndpointOptions>,
): Promise<Result<Endpoint, Failure>> {
  const models = await availableModels();
  if (models.length === 0) {
    return problem(
      'setup',
      vscode.l10n.t('The editor has no language model. Sign in to Copilot, or choose another endpoint.'),
    );
  }
  const wanted = target.model;
  const model =
    models.find((each) => wanted === undefined || [nameOf(each), each.id].includes(wanted)) ??
    models.find(({ family }) => family === wanted);
  if (model) {
    const fetch = fetchFrom(({ body }, signal) => ask(model, JSON.parse(body!) as EditorRequest, signal));
    return ok(createEndpoint(target, { ...options, fetch }));
  }
  const message = vscode.l10n.t(
    'The editor has no model named "{0}". It has: {1}.',
    wanted!,
    models.map(nameOf).join(', '),
  );
  return problem('setup', message);
}

/** Some editors that are built on VS Code leave the API out. */
async function availableModels(): Promise<vscode.LanguageModelChat[]> {
  return (await (vscode as Partial<typeof vscode>).lm?.selectChatModels?.()) ?? [];
}

function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

async function* ask(
  model: vscode.LanguageModelChat,
  request: EditorRequest,
  signal: AbortSignal,
): AsyncGenerator<EditorEvent> {
  const canceller = new vscode.CancellationTokenSource();
  const cancel = (): void => canceller.cancel();
  signal.addEventListener('abort', cancel);
  try {
    const response = await model.sendRequest(request.messages.map(nativeMessage), optionsOf(request), canceller.token);
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: part.value };
      if (part instanceof vscode.LanguageModelToolCallPart)
        yield { type: 'call', id: part.callId, name: part.name, input: part.input ?? {} };
    }
    yield { type: 'end', model: nameOf(model) };
  } finally {
    // The reader may have given up, as it does on a reply that is too long.
    cancel();
    signal.removeEventListener('abort', cancel);
    canceller.dispose();
  }
}

function optionsOf(request: EditorRequest): vscode.LanguageModelChatRequestOptions {
  const { Auto, Required } = vscode.LanguageModelChatToolMode;
  const ownKeys = ['model', 'messages', 'tools', 'tool_choice', 'stream'];
  return {
    justification: vscode.l10n.t('Chatfile sends the chat file that you run.'),
    modelOptions: Object.fromEntries(Object.entries(request).filter(([key]) => !ownKeys.includes(key))),
    toolMode: request.tool_choice === 'required' ? Required : Auto,
    tools: request.tools?.map(({ name, description = '', parameters }) => {
      return { name, description, inputSchema: parameters };
    }),
  };
}

function nativeMessage({ role, content }: EditorMessage): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  return new vscode.LanguageModelChatMessage(role === 'assistant' ? Assistant : User, content.map(nativePart));
}

function nativePart(part: EditorPart): NativePart {
  switch (part.type) {
    case 'text':
      return new vscode.LanguageModelTextPart(part.text);
    case 'call':
      return new vscode.LanguageModelToolCallPart(part.id, part.name, part.input);
    case 'result':
      return new vscode.LanguageModelToolResultPart(part.id, [new vscode.LanguageModelTextPart(part.text)]);
    case 'image':
      if (DataPart) return new DataPart(Buffer.from(part.data, 'base64'), part.media_type);
      throw new Error(vscode.l10n.t("The editor's models take images only from version 1.106."));
  }
}
