// Makes the README's picture. Every reply in it is replayed from an example's recording, so a model wrote it.
import { cpSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { printPretty } from '../../src/json/print';
import { resize } from './support/pages';
import { useEditor } from './support/workbench';

describe("the README's picture", () => {
  const editor = useEditor({
    settings: {
      'breadcrumbs.enabled': false,
      'chatfile.tokenHints': false,
      'editor.folding': false,
      'editor.lineNumbers': 'off',
      'editor.matchBrackets': 'never',
      'editor.minimap.enabled': false,
      'editor.stickyScroll.enabled': false,
      'editor.wordWrap': 'on',
      'testing.automaticallyOpenTestResults': 'neverOpen',
      'window.commandCenter': false,
      'window.title': 'Chatfile',
    },
  });

  it('shows passing tests, a chat that extends a base, and a claim with its source', async () => {
    const { page } = editor;
    await page.setViewportSize({ width: 1240, height: 740 });
    cpSync('examples', editor.folder, { recursive: true });
    // With its tools in a base, the example sends the same requests, so its recording still fits.
    const { messages, expect, ...setup } = parse(editor.read('payments.chat.json'));
    const chat = printPretty({ extends: 'base.chat.json', expect, messages });
    editor.write({ 'base.chat.json': setup, 'payments.chat.json': chat });
    await editor.openFile('payments.chat.json');
    await editor.command('Chatfile: Open Preview');
    await editor.command('Chatfile: Replay Recording');
    await editor.webview().locator('.tally.supported').waitFor();
    await editor.runsEnded();
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.command('Test: Run All Tests');
    await page.locator('.result-summary', { hasText: /\b([1-9])\/\1/ }).waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await resize(editor, 'panel', 420);
    await editor.webview().locator('.cited.supported').first().click();
    await editor.webview().locator('.selected mark').first().waitFor();
    await editor.focusText();
    await page.keyboard.press('ControlOrMeta+Home');
    await page.locator('.view-line', { hasText: 'extends' }).waitFor();
    await page.locator('.codelens-decoration a', { hasText: 'Run' }).waitFor();
    await page.mouse.move(600, 10);
    await editor.screenshot('readme');
  });
});
