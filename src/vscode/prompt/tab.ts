import * as vscode from 'vscode';
import type { FromPromptTab, ToPromptTab } from '../../view/prompt/types';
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
  let [isFresh, withTokens, clickedAt] = [true, false, -Infinity];

  const logged = (work: Promise<unknown>): void => void work.catch((error: Error) => services.log.error(error));
  const refresh = (): void => logged(isFresh ? prompts.redraw(document) : prompts.current(document));

  async function highlight(offset: number, scrolls: boolean): Promise<void> {
    await prompts.current(document);
    const { ranges, focus } = await prompts.api.promptPlacesOf(uri, offset);
    context.post({ type: 'highlight', ranges, focus: scrolls ? focus : undefined });
  }

  async function reveal(offset: number, step: -1 | 1 | undefined): Promise<void> {
    await prompts.current(document);
    const range = await prompts.api.promptSourceAt(uri, offset, step);
    if (!step) clickedAt = performance.now();
    if (range) context.reveal(range);
  }

  const listener = vscode.Disposable.from(
    prompts.drawOn(document, {
      state: () => ({ withTokens, isFresh, cursor }),
      draw(summary, drawing) {
        isFresh = false;
        context.post({ type: 'prompt', summary, ...drawing });
      },
    }),
    prompts.onDidChange(refresh),
    // The preview tells of an edit only once its own work on it is done, so the tab listens for itself.
    vscode.workspace.onDidChangeTextDocument((change) => change.document === document && refresh()),
  );
  return {
    refresh,
    cursorMoved(offset) {
      cursor = offset;
      logged(highlight(offset, performance.now() - clickedAt > ECHO_MS));
    },
    receive(message) {
      switch (message.type) {
        case 'reveal':
          return logged(reveal(message.offset, message.step));
        case 'as-written':
          return prompts.showAsWritten(document, message.on);
        case 'show-tokens':
          if (withTokens === message.on) return;
          withTokens = message.on;
          return logged(prompts.redraw(document));
        case 'act':
          return logged(import('./actions').then(({ act }) => act(services, document, message.action)));
      }
    },
    dispose: () => void listener.dispose(),
  };
}
