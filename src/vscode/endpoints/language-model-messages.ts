import * as vscode from 'vscode';
import { otherPart } from '../../endpoints/content';
import { toPlain } from '../../json/value';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingMessage, Part } from '../../outgoing/types';

type EditorPart = vscode.LanguageModelChatMessage['content'][number];

/** Editors before 1.106 have none. */
const DataPart = (vscode as { LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => EditorPart })
  .LanguageModelDataPart;

export function editorMessages({ messages, notes }: Outgoing): vscode.LanguageModelChatMessage[] {
  if (messages.some(({ role }) => role === 'system')) {
    notes.push(vscode.l10n.t("The system message was sent as the user's: the editor's models have no such role."));
  }
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const sent: vscode.LanguageModelChatMessage[] = [];
  for (const [i, message] of messages.entries()) {
    const parts = partsOf(message, notes);
    // The results of parallel calls go in one message, as some providers require.
    if (message.role === 'tool' && messages[i - 1]?.role === 'tool') sent.at(-1)!.content.push(...parts);
    else sent.push(new vscode.LanguageModelChatMessage(message.role === 'assistant' ? Assistant : User, parts));
  }
  return sent;
}

function partsOf(message: OutgoingMessage, notes: string[]): EditorPart[] {
  if (message.role === 'tool') {
    return [
      new vscode.LanguageModelToolResultPart(message.id, [new vscode.LanguageModelTextPart(textOf(message.content))]),
    ];
  }
  if (message.role !== 'assistant') return message.parts.flatMap((part) => inputPart(part, notes));
  const text = textOf(message.content) || textOf(message.plan);
  return [
    ...(text ? [new vscode.LanguageModelTextPart(text)] : []),
    ...message.calls.map(
      (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, toPlain(call.arguments) as object),
    ),
  ];
}

function inputPart(part: Part, notes: string[]): EditorPart[] {
  if (part.type === 'text') return [new vscode.LanguageModelTextPart(textOf(part.pieces))];
  if (part.type === 'other') {
    otherPart(part, [], notes);
    return [];
  }
  const [head, mimeType] = /^data:([^;,]+);base64,/.exec(part.url) ?? [];
  if (head && DataPart) return [new DataPart(Buffer.from(part.url.slice(head.length), 'base64'), mimeType!)];
  notes.push(vscode.l10n.t("An image was left out: the editor's models take only data: URLs, from version 1.106."));
  return [];
}
