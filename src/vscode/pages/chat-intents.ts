import * as vscode from 'vscode';
import type { Range } from '../../json/parse';
import type { FromChat } from '../../view/protocol';
import type { ChatFeed } from './chat-feed';

const COMMANDS = new Set([
  'selectEndpoint',
  'setApiKey',
  'findLocalServers',
  'openExample',
  'addDocuments',
  'saveAsTest',
]);

interface IntentContext {
  document: vscode.TextDocument;
  feed: ChatFeed;
  /** `isAside` when the user asked for something else, and the file only follows along. */
  reveal: (range: Range, isAside: boolean) => Promise<void>;
}

/** The intents that mean the same in the preview and the panel. */
type SharedIntent = Exclude<FromChat, { type: 'scrolled' | 'run' | 'step' | 'stop' }>;

export async function actOn(intent: SharedIntent, { document, feed, reveal }: IntentContext): Promise<unknown> {
  switch (intent.type) {
    case 'want':
      return feed.want(intent.wanted);
    case 'reveal':
    case 'open-source':
      return reveal(await feed.api.rangeAt(feed.page, intent.pointer), intent.type === 'open-source');
    case 'reveal-problem': {
      const { line = 1, column = 1 } = feed.problem ?? {};
      const start = document.offsetAt(new vscode.Position(line - 1, column - 1));
      return reveal({ start, end: start }, false);
    }
    case 'open-origin': {
      const found = await feed.api.originOf(feed.page, intent.key, intent.citation);
      return found && vscode.commands.executeCommand('chatfile.openOrigin', document.uri, found.origin, found.span);
    }
    case 'copy':
      return vscode.env.clipboard.writeText(intent.text);
    case 'command':
      return COMMANDS.has(intent.command) && vscode.commands.executeCommand(`chatfile.${intent.command}`, document.uri);
  }
}
