import type { JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingMessage, Part } from '../../outgoing/types';
import { routeUrl } from '../../profiles/target';
import { otherPart } from '../content';
import { KEY_AND_EVENTS } from '../defaults';
import type { ReplyDraft } from '../draft';
import type { Body, PayloadReader, Protocol } from '../protocol';
import { acceptedSettings } from '../settings';
import { functionSpecs } from '../tools';
import type { EditorEvent, EditorMessage, EditorPart } from './wire';

/** VS Code's language models. The editor's side is `src/vscode/endpoints/language-model.ts`. */
export const vscode: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => routeUrl(target, '/chat'),
  sends: 'messages',
  build(chat, outgoing, { model, profile }) {
    const body: Body = new Map();
    if (model !== undefined) body.set('model', model);
    body.set('messages', editorMessages(outgoing));
    const tools = functionSpecs(outgoing, profile);
    if (tools.length > 0) body.set('tools', tools);
    if (outgoing.toolChoice?.kind === 'required' && canRequire(outgoing, model)) body.set('tool_choice', 'required');
    return { body, settings: acceptedSettings(chat, profile, outgoing.adjustments), reader: readEditorEvents };
  },
  // The editor lists them.
  models: undefined,
  importer: undefined,
  program: undefined,
  fineTunes: false,
};

/** Copilot throws on a required call unless it has exactly one tool. A model with no vendor in its name may be Copilot's. */
function canRequire({ tools, adjustments }: Outgoing, model = ''): boolean {
  if (tools.length === 1 || /^(?!copilot\/).+\//.test(model)) return true;
  const advice = 'Name that tool in "tool_choice".';
  adjustments.setting(
    'tool_choice',
    `"tool_choice" was left out: Copilot can require a call of only one tool. ${advice}`,
  );
  return false;
}

function editorMessages({ messages, adjustments }: Outgoing): EditorMessage<JsonLike>[] {
  const system = messages.find(({ role }) => role === 'system');
  if (system) {
    adjustments.content(
      system.source?.path ?? [],
      "The system message was sent as the user's: the editor's models have no such role.",
    );
  }
  const sent: EditorMessage<JsonLike>[] = [];
  for (const [i, message] of messages.entries()) {
    const content = contentOf(message, adjustments);
    // The results of parallel calls go in one message, as some providers require.
    if (message.role === 'tool' && messages[i - 1]?.role === 'tool') sent.at(-1)!.content.push(...content);
    else sent.push({ role: message.role === 'assistant' ? 'assistant' : 'user', content });
  }
  return sent;
}

function contentOf(message: OutgoingMessage, adjustments: Adjustments): EditorPart<JsonLike>[] {
  if (message.role === 'tool') return [{ type: 'result', id: message.id, text: textOf(message.content) }];
  if (message.role !== 'assistant') return message.parts.flatMap((part) => inputPart(part, adjustments));
  const text = textOf(message.content) || textOf(message.plan);
  const calls = message.calls.map(({ id, name, arguments: input }) => ({ type: 'call' as const, id, name, input }));
  return text ? [{ type: 'text', text }, ...calls] : calls;
}

function inputPart(part: Part, adjustments: Adjustments): EditorPart<JsonLike>[] {
  if (part.type === 'text') return [{ type: 'text', text: textOf(part.pieces) }];
  if (part.type !== 'image') {
    otherPart(part, [], adjustments);
    return [];
  }
  const [header, mediaType] = /^data:([^;,]+);base64,/.exec(part.url) ?? [];
  if (header) return [{ type: 'image', media_type: mediaType!, data: part.url.slice(header.length) }];
  adjustments.content(part.path, "An image was left out: the editor's models take only data: URLs.");
  return [];
}

function readEditorEvents(draft: ReplyDraft): PayloadReader {
  return (payload) => {
    const event = payload as EditorEvent;
    if (event.type === 'text') {
      draft.addText('content', event.text);
    } else if (event.type === 'call') {
      draft.addToCall(draft.openCall(), { id: event.id, name: event.name, arguments: JSON.stringify(event.input) });
    } else {
      draft.setModel(event.model);
      draft.finish = 'stop';
    }
  };
}
