import * as vscode from 'vscode';
import type { FromPromptTab, PromptSummary, ToPromptTab } from '../../view/prompt/types';
import type { Tab, TabContext } from '../preview/tab';
import type { Services } from '../services';
import { promptsOf } from './prompts';

/** How long after a click the cursor's move is taken for its echo, which must not scroll the page. */
const ECHO_MS = 500;

export function createPromptTab(services: Services, context: TabContext<ToPromptTab>): Tab<FromPromptTab> {
  const { document } = context;
  const uri = document.uri.toString();
  const prompts = promptsOf(services);
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  let cursor = editor && document.offsetAt(editor.selection.active);
  let [isFresh, withTokens, isDisposed, clickedAt] = [true, false, false, -Infinity];

  let drawn: PromptSummary | undefined;

  const logged = (work: Promise<unknown>): void => void work.catch((error: Error) => services.log.error(error));

  async function draw(): Promise<void> {
    const { summary } = await prompts.current(document);
    if (isDisposed || summary === drawn) return;
    drawn = summary;
    // The thread answers in order, so each patch follows the one before it.
    const wasFresh = isFresh;
    isFresh = false;
    const patch = await prompts.api.rows(uri, { withTokens, isFresh: wasFresh });
    context.post({ type: 'prompt', summary, patch, isFresh: wasFresh });
    await highlight(false);
  }

  async function highlight(scrolls: boolean): Promise<void> {
    if (cursor === undefined) return;
    await prompts.current(document);
    const { ranges, focus } = await prompts.api.placesOf(uri, cursor);
    context.post({ type: 'highlight', ranges, focus: scrolls ? focus : undefined });
  }

  async function reveal(offset: number, step: -1 | 1 | undefined): Promise<void> {
    await prompts.current(document);
    const range = await prompts.api.sourceAt(uri, offset, step);
    if (!step) clickedAt = performance.now();
    if (range) context.reveal(range);
  }

  // The preview tells of an edit only once its own work on it is done, so the tab listens for itself.
  const listener = vscode.Disposable.from(
    prompts.onDidChange(() => logged(draw())),
    vscode.workspace.onDidChangeTextDocument((change) => change.document === document && logged(draw())),
  );
  return {
    refresh: () => logged(draw()),
    cursorMoved(offset) {
      cursor = offset;
      logged(highlight(performance.now() - clickedAt > ECHO_MS));
    },
    receive(message) {
      switch (message.type) {
        case 'reveal':
          return logged(reveal(message.offset, message.step));
        case 'as-written':
          return prompts.showAsWritten(document, message.on);
        case 'show-tokens':
          if (withTokens === message.on) return;
          [withTokens, drawn] = [message.on, undefined];
          return logged(draw());
        case 'act':
          return logged(import('./actions').then(({ act }) => act(services, document, message.action)));
      }
    },
    dispose() {
      isDisposed = true;
      listener.dispose();
    },
  };
}
