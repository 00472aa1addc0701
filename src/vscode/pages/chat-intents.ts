import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { whyNotAChat } from '../../chat/usable';
import { sourceText } from '../../citations/source-text';
import { fromPointer, type Path } from '../../json/path';
import type { FromChat } from '../../view/protocol';
import { citationWithId, sourceWithKey } from '../../view/source';
import { chatFileOf } from '../chat-document';
import type { Range } from '../../json/parse';

const COMMANDS = new Set([
  'selectEndpoint',
  'setApiKey',
  'findLocalServers',
  'openExample',
  'addDocuments',
  'saveAsTest',
]);

export interface IntentContext {
  document: vscode.TextDocument;
  /** The version that the page shows. */
  chat: Chat | undefined;
  /** `isAside` when the user asked for something else, and the file only follows along. */
  reveal: (target: Path | Range, isAside: boolean) => Promise<void>;
}

/** The intents that mean the same in the preview and the panel. */
export type SharedIntent = Extract<
  FromChat,
  { type: 'reveal' | 'reveal-problem' | 'open-source' | 'open-origin' | 'copy' | 'command' }
>;

export async function actOn(intent: SharedIntent, { document, chat, reveal }: IntentContext): Promise<unknown> {
  switch (intent.type) {
    case 'reveal':
      return reveal(fromPointer(intent.pointer), false);
    case 'reveal-problem': {
      const { line = 1, column = 1 } = whyNotAChat(chatFileOf(document)) ?? {};
      const start = document.offsetAt(new vscode.Position(line - 1, column - 1));
      return reveal({ start, end: start }, false);
    }
    case 'open-source': {
      const source = chat && sourceWithKey(chat, intent.key);
      return source && reveal(source.path, true);
    }
    case 'open-origin': {
      const source = chat && sourceWithKey(chat, intent.key);
      const origin = source && sourceText(source).origin;
      const span = chat && intent.citation ? citationWithId(chat, intent.citation)?.text : undefined;
      return origin && vscode.commands.executeCommand('chatfile.openOrigin', document.uri, origin, span);
    }
    case 'copy':
      return vscode.env.clipboard.writeText(intent.text);
    case 'command':
      return COMMANDS.has(intent.command) && vscode.commands.executeCommand(`chatfile.${intent.command}`, document.uri);
  }
}
