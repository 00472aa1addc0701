import * as vscode from 'vscode';
import { openWebPage } from '../open-web-page';
import type { Span } from '../../language/spans';
import type { FromChat } from '../../view/protocol';
import { uriOf } from '../analysis/locations';
import { checksOf } from '../claims/checks';
import type { Services } from '../services';
import type { ChatFeed } from './chat-feed';

const COMMANDS = new Set([
  'selectEndpoint',
  'setApiKey',
  'findLocalServers',
  'useEmbeddedModel',
  'openExample',
  'addDocuments',
  'saveAsTest',
]);

const ANSWER_COMMANDS = new Set(['judgeAnswer', 'addCitations', 'checkRetrieval']);

interface IntentContext {
  services: Services;
  document: vscode.TextDocument;
  feed: ChatFeed;
  /** `isAside` when the user asked for something else, and the file only follows along. */
  reveal: (range: Span, isAside: boolean) => Promise<void>;
}

/** The intents that mean the same in the preview and the panel. */
type SharedIntent = Exclude<FromChat, { type: 'scrolled' | 'run' | 'step' | 'stop' }>;

export async function actOn(
  intent: SharedIntent,
  { services, document, feed, reveal }: IntentContext,
): Promise<unknown> {
  switch (intent.type) {
    case 'want':
      return feed.want(intent.wanted);
    case 'reveal':
      return reveal(await feed.api.rangeAt(feed.page, intent.pointer), false);
    case 'open-source': {
      // Opening another chat file beside it would turn the panel to that chat, away from the citation.
      const span = await feed.api.rangeOfSource(feed.page, intent.key, intent.claim);
      return !span || span.elsewhere ? undefined : reveal(span, true);
    }
    case 'reveal-problem': {
      const { file, line = 1, column = 1 } = feed.problem ?? {};
      if (file)
        return reveal({ start: 0, end: 0, elsewhere: { file, from: { line, column }, to: { line, column } } }, false);
      const start = document.offsetAt(new vscode.Position(line - 1, column - 1));
      return reveal({ start, end: start }, false);
    }
    case 'open-origin': {
      const found = await feed.api.originOf(feed.page, intent.key, intent.claim);
      if (found && 'webPage' in found) return openWebPage(found.webPage);
      const writer = found?.writtenIn ? uriOf(found.writtenIn) : document.uri;
      return found && vscode.commands.executeCommand('chatfile.openOrigin', writer, found.origin, found.quote);
    }
    case 'answer-command':
      return (
        ANSWER_COMMANDS.has(intent.command) &&
        vscode.commands.executeCommand(`chatfile.${intent.command}`, document.uri, intent.pointer)
      );
    case 'stop-check':
      return checksOf(services).stop(document);
    case 'copy':
      return vscode.env.clipboard.writeText(intent.text);
    case 'command':
      return COMMANDS.has(intent.command) && vscode.commands.executeCommand(`chatfile.${intent.command}`, document.uri);
  }
}
