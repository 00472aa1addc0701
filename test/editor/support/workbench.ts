// For suites and benchmarks that use the installed extension as a person would.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/files';
import { createProfile, editorUnderTest } from './profile';
import { eventually } from './until';

export { eventually, until } from './until';

/** How long a step that can safely be repeated is given, before it is. */
const RETRY_MS = 4000;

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
    if (this.currentTest.state !== 'failed') return;
    await editor.screenshot(`failed ${this.currentTest.title}`);
    // A picker that is left open would fail the next test too.
    await editor.page.keyboard.press('Escape');
  });
  after(() => editor.close?.());
  return editor;
}

/** Installs chatfile.vsix for a new user. Options: `files`, user `settings` and `keybindings`, `env`, `restricted`, `roots`. */
export async function launchEditor(options = {}) {
  const profile = createProfile(options);
  const { page, close } = await (await editorUnderTest()).openInstalled(profile, path.resolve('chatfile.vsix'));
  const ready = () => page.locator('.monaco-workbench .statusbar').waitFor({ timeout: 120_000 });
  await ready();
  const input = page.locator('.quick-input-box input');
  const rows = page.locator('.quick-input-list .monaco-list-row:visible');
  // The whole label must match: its highlighted part would also find "Save" in "Save As".
  const exactly = (text) =>
    rows.locator('.label-name', { hasText: new RegExp(`^${text.replace(/\W/g, '\\$&')}$`) }).first();
  const focusedEditor = (selector = '') =>
    page.locator(`.editor-group-container.active .editor-instance .monaco-editor.focused${selector}`).first();

  /** A list reuses its rows as it fills, so the last look and the click are one step, which is never repeated. */
  async function choose(target, label) {
    const click = (element, text) =>
      element.textContent.includes(text) && element.checkVisibility() && !element.click();
    assert.ok(await target.evaluate(click, label, { timeout: RETRY_MS }), `The list lost "${label}".`);
  }

  // Keys are lost while the workbench loads, and an open list does not learn of new commands, so this starts over.
  async function quickOpen(text, label) {
    await eventually(async () => {
      if (!(await input.isVisible())) await page.keyboard.press('F1');
      // Filling in nothing would press Delete, which removes a file if the Explorer has just taken the focus.
      await input.fill(' ', { timeout: RETRY_MS });
      await input.fill(text, { timeout: RETRY_MS });
      await choose(exactly(label), label);
    });
    // The choice is acted on a moment later, and a key pressed before that goes astray. It may also reload the page.
    await page
      .evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 })))
      .catch(() => {});
  }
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
        await focusedEditor().waitFor({ timeout: RETRY_MS });
      });
    },
    /** The disk has the text before the editor knows it, and closing a file in between asks whether to save. */
    async saveAll() {
      await command('File: Save All Files');
      await page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    },
    /** Waits until keys and commands go to the file. */
    async openFile(name) {
      await eventually(async () => {
        await quickOpen(name, path.basename(name));
        await focusedEditor(`[data-uri$="${encodeURI(name)}"]`).waitFor({ timeout: RETRY_MS });
      });
    },
    /** A run's last message is on disk before the run is over, and until then the file cannot be run again. */
    runsEnded: () => page.locator('[id$="chatfile.running"]').waitFor({ state: 'hidden' }),
    /** Chooses from the quick pick that is showing, or is about to. */
    pick: (label) => eventually(() => choose(rows.filter({ hasText: label }).first(), label)),
    /** Chooses from the context menu of `target`. A menu ignores clicks at first, and closes if it loses the focus. */
    async chooseInMenu(target, label) {
      const item = page.locator('.monaco-menu .action-item', { hasText: label });
      await eventually(async () => {
        if (!(await item.isVisible())) await target.click({ button: 'right', timeout: RETRY_MS });
        await item.hover({ timeout: RETRY_MS });
        await item.and(page.locator('.focused')).locator('a').press('Enter', { timeout: RETRY_MS });
      });
    },
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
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
    /** Renames a file in the Explorer. */
    async rename(from, to) {
      await this.command('File: Focus on Files Explorer');
      // A row under the pointer shows a hover, which would cover the next row.
      await page.mouse.move(0, 0);
      const row = page.locator('.explorer-folders-view .monaco-list-row', { hasText: from }).first();
      const box = page.locator('.explorer-folders-view input');
      // The box closes if the Explorer is still catching up with an earlier change.
      await eventually(async () => {
        if (!(await box.isVisible())) await this.chooseInMenu(row, 'Rename');
        await box.fill(to, { timeout: RETRY_MS });
      });
      await page.keyboard.press('Enter');
    },
    async setTheme(name) {
      const [label, className] = THEMES[name];
      await command('Preferences: Color Theme');
      await page.getByPlaceholder('Select Color Theme').fill(label);
      await eventually(() => choose(exactly(label), label));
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
