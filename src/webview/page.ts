import '@vscode/codicons/dist/codicon.css';
import './page.css';
import './controls.css';
import { config, type l10nJsonFormat } from '@vscode/l10n';
import { render, type ComponentChild } from 'preact';
import type { Channel } from './channel';
import { scrollToMatches } from './find';

const editor = acquireVsCodeApi<object>();

/** Draws a page, then tells the host that it listens. Components must subscribe in a layout effect. */
export function startPage<In, Out>(draw: (channel: Channel<In, Out>) => ComponentChild): void {
  const root = document.getElementById('root')!;
  config({ contents: JSON.parse(root.dataset.l10n ?? '{}') as l10nJsonFormat });
  const channel: Channel<In, Out> = {
    post: (message) => editor.postMessage(message),
    listen(listener) {
      const receive = ({ data }: MessageEvent<In>): void => listener(data);
      window.addEventListener('message', receive);
      return () => window.removeEventListener('message', receive);
    },
  };
  scrollToMatches();
  render(draw(channel), root);
  editor.postMessage({ type: 'ready' });
}

/** What the editor keeps for a page across reloads of the window. */
export function savedState<State extends object>(): Partial<State> {
  return editor.getState() ?? {};
}

export function saveState<State extends object>(changes: Partial<State>): void {
  editor.setState({ ...savedState(), ...changes });
}
