// What chats are called in the interface. A scratch chat's file name is only a number, so it goes by its question.
import path from 'node:path';
import * as vscode from 'vscode';
import { proseOf } from '../../chat/progress';
import type { Chat } from '../../chat/types';
import { oneLine } from '../../view/clip';
import { chatFileOf, documentIfOpen, fileNameOf } from '../chat-document';

let scratches: vscode.Uri;

export function keepScratchesIn({ storageUri, globalStorageUri }: vscode.ExtensionContext): void {
  scratches = vscode.Uri.file(path.join((storageUri ?? globalStorageUri).fsPath, 'scratch'));
}

export function scratchFolder(): vscode.Uri {
  return scratches;
}

export function isScratch(uri: vscode.Uri): boolean {
  return vscode.Uri.joinPath(uri, '..').toString() === scratches.toString();
}

/** For a title or a message. It may hold the user's words, so it is not for the log. */
export function chatNameOf(uri: vscode.Uri): string {
  if (!isScratch(uri)) return fileNameOf(uri);
  const document = documentIfOpen(uri);
  const question = document && questionOf(chatFileOf(document).chat, 30);
  return withForkNumber(uri, question ? vscode.l10n.t('Scratch chat "{0}"', question) : vscode.l10n.t('Scratch chat'));
}

/** For a list that shows by other means that it is a scratch chat. */
export function scratchTitleOf(uri: vscode.Uri, chat: Chat, maxLength: number): string {
  return withForkNumber(uri, questionOf(chat, maxLength) || vscode.l10n.t('Scratch chat'));
}

/** In a list's label or the status bar, `$(name)` would be drawn as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

function questionOf({ messages }: Chat, maxLength: number): string {
  const question = messages.find(({ role }) => role === 'user');
  return question ? oneLine(proseOf(question), maxLength) : '';
}

function withForkNumber(uri: vscode.Uri, name: string): string {
  const [isFork, number = '1'] = /-fork(?:-(\d+))?\.chat\.json$/.exec(uri.path) ?? [];
  return isFork ? vscode.l10n.t('{0} (fork {1})', name, number) : name;
}
