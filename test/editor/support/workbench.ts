// For suites and benchmarks that use the installed extension as a person would.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/files';
import { createProfile, editorUnderTest } from './profile';
import { eventually } from './until';

export { eventually } from './until';

const THEMES = {
  light: ['Light Modern', '.vs'],
  dark: ['Dark Modern', '.vs-dark'],
  'high-contrast': ['Dark High Contrast', '.hc-black'],
  'high-contrast-light': ['Light High Contrast', '.hc-light'],
};

/**
 * One editor for the tests of the enclosing `describe`, with a screenshot after each failure. `options` are those of
 * `launchEditor`, or a function that gives them.
 */
export function useEditor(options = {}) {
  const editor = {};
  before(async () => {
    Object.assign(editor, await launchEditor(typeof options === 'function' ? await options() : options));
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
  });
  after(() => editor.close?.());
  return editor;
}

/** Installs chatfile.vsix for a new user. Options: `files`, user `settings`, `env`, `restricted`, `roots`. */
export async function launchEditor(options = {}) {
  const profile = createProfile(options);
  const { page, close } = await (await editorUnderTest()).openInstalled(profile, path.resolve('chatfile.vsix'));
  const ready = () => page.locator('.monaco-workbench .statusbar').waitFor({ timeout: 120_000 });
  await ready();
  const input = page.locator('.quick-input-box input');
  const row = (label) => page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();

  // Keys are lost while the workbench loads, and an open list does not learn of new commands, so this starts over.
  async function quickOpen(text, label) {
    await eventually(async () => {
      if (!(await input.isVisible())) await page.keyboard.press('F1');
      await input.fill('', { timeout: 2000 });
      await input.fill(text, { timeout: 2000 });
      // Whatever takes the focus closes the list, so the look and the click are one step, which is never repeated.
      const click = (element, text) => element.textContent === text && element.checkVisibility() && !element.click();
      assert.ok(await exactly(label).evaluate(click, label, { timeout: 4000 }), `The list lost "${label}".`);
    });
    // The choice is acted on a moment later, and a key pressed before that goes astray. It may also reload the page.
    await page
      .evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 })))
      .catch(() => {});
  }
  // The whole label must match: its highlighted part would also find "Save" in "Save As".
  const exactly = (text) =>
    page.locator('.quick-input-list .label-name', { hasText: new RegExp(`^${text.replace(/\W/g, '\\$&')}$`) }).first();
  const command = (title) => quickOpen(`>${title}`, title);

  return {
    page,
    folder: profile.folder,
    /** By its whole title in the palette, such as `Chatfile: Run`. */
    command,
    /** Puts the focus in the first text editor, and waits until it is there. */
    async focusText() {
      await eventually(async () => {
        await command('View: Focus First Editor Group');
        await page.locator('.editor-instance .monaco-editor.focused').first().waitFor({ timeout: 3000 });
      });
    },
    /** The disk has the text before the editor knows it, and closing a file in between asks whether to save. */
    async saveAll() {
      await command('File: Save All Files');
      await page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    },
    async openFile(name) {
      await quickOpen(name, path.basename(name));
      await page
        .locator(`.editor-instance .monaco-editor[data-uri$="${encodeURI(name)}"]`)
        .first()
        .waitFor();
    },
    /** Chooses from the quick pick that is showing. */
    pick: (label) => row(label).click(),
    /** Answers the input box whose title or prompt holds `prompt`. */
    async answer(prompt, text) {
      await page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
      await input.fill(text);
      await input.press('Enter');
    },
    notification: (text) => page.locator('.notification-list-item', { hasText: text }).first(),
    dialog: () => page.locator('.monaco-dialog-box'),
    /** The content of a side-bar `view` or of an editor `panel`. */
    webview(kind = 'panel') {
      const purpose = kind === 'view' ? '[src*="purpose=webviewView"]' : ':not([src*="purpose="])';
      return page.locator(`iframe.webview.ready${purpose}:visible`).last().contentFrame().frameLocator('#active-frame');
    },
    async setTheme(name) {
      const [label, className] = THEMES[name];
      await command('Preferences: Color Theme');
      await page.getByPlaceholder('Select Color Theme').fill(label);
      await exactly(label).click();
      await page.locator(`.monaco-workbench${className}`).waitFor();
    },
    async reload() {
      await Promise.all([page.waitForEvent('load', { timeout: 120_000 }), command('Developer: Reload Window')]);
      await ready();
    },
    /** Saves under .cache/screenshots, and gives the path. */
    async screenshot(name, target = page) {
      const file = path.resolve('.cache', 'screenshots', `${name.replace(/\W+/g, '-')}.png`);
      await target.screenshot({ path: file });
      return file;
    },
    read: (name) => readFileSync(path.join(profile.folder, name), 'utf8'),
    write: (files) => writeFiles(profile.folder, files),
    close: () => close().finally(profile.remove),
  };
}
