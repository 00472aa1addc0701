// For suites that chat in the side panel.
import { eventually } from './until';

/** `script` is the list from which the suite's server takes its replies. */
export function panelOf(editor, script = []) {
  const view = () => editor.webview('view');
  const composer = () => view().getByRole('textbox', { name: 'Message' });
  const button = (name, within = view()) => within.getByRole('button', { name, exact: true });
  const named = (name) => view().locator('.file-name', { hasText: name }).waitFor();
  const idle = () => button('Send').waitFor();
  return {
    view,
    composer,
    button,
    named,
    idle,
    turn: (text) => view().locator('.turn:not(.partial)', { hasText: text }),
    /** Repeats a check of the file on disk until it holds. */
    saved: (name, check) => eventually(() => check(JSON.parse(editor.read(name)))),
    async open(name) {
      await editor.openFile(name);
      await editor.command('Chatfile: Open Chat');
      await named(name);
    },
    async send(text, ...replies) {
      script.push(...replies);
      await idle();
      await composer().fill(text);
      await composer().press('Enter');
    },
    async setStepMode(isOn) {
      const toggle = view().getByRole('button', { name: 'Step Mode' });
      if ((await toggle.getAttribute('aria-pressed')) !== String(isOn)) await toggle.click();
      await toggle.and(view().locator(`[aria-pressed="${isOn}"]`)).waitFor();
    },
  };
}

export const contents = (chat) => (chat.messages ?? chat).map(({ content }) => content);
