// The main path of someone who ships an assistant, by keyboard alone. Each step goes on from the one before.
import assert from 'node:assert/strict';
import { startModelServer } from '../support/model-server';
import { checkLooks, settingsFor } from './support/pages';
import { BROKEN_PROMPT, SHOP_APP, shopModel } from './support/shop-app';
import { eventually, useEditor } from './support/workbench';

const CAPTURED = 'chats/where-is-order-a17.chat.json';
const SUITE = {
  extends: 'base.chat.json',
  handlers: { find_order: { mock: [{ result: { status: 'shipped', carrier: 'PostNL' } }] } },
  cases: [
    { name: 'an order', user: 'Where is order A17?', expect: { calls: ['find_order'] } },
    { name: 'a greeting', user: 'Hi', expect: { contains: 'Hello' } },
  ],
};

describe('from an app to a reviewed change', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(shopModel);
    return { files: SHOP_APP, settings: settingsFor(server) };
  });
  after(() => server.close());

  const holds = (file, pattern) => eventually(() => assert.match(editor.read(file), pattern));
  const passed = (count) => editor.page.locator('.result-summary', { hasText: count }).waitFor();
  const tab = (title) => editor.page.locator('.tab.active', { hasText: title }).waitFor();
  async function followNotification(text) {
    await editor.notification(text).waitFor();
    await editor.command('Notifications: Accept Notification Primary Action');
  }
  /** Presses Tab until `target` has the focus. */
  const tabTo = (target) =>
    eventually(async () => {
      await editor.page.keyboard.press('Tab');
      assert.ok(await target.evaluate((element) => element.matches(':focus')));
    });

  it('captures the app, and moves its prompt into a base', async () => {
    await editor.command('Chatfile: Start Capture');
    await editor.pick('scripted');
    await editor.answer('A folder for the conversations', 'chats');
    await editor.page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
    await editor.page.keyboard.type(`"${process.execPath}" app.mjs\n`);
    await holds('chats/where-is-order-b42.chat.json', /It is waiting for stock/);
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('Chatfile: Stop Capture');
    await followNotification('repeat one prompt');
    await editor.notification('2 chats now extend base.chat.json').waitFor();
    await holds(CAPTURED, /"extends": "base.chat.json"/);
  });

  it('points the base at the prompt that the app reads', async () => {
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('View: Toggle Panel Visibility');
    await editor.openFile('chats/base.chat.json');
    const line = editor
      .read('chats/base.chat.json')
      .split('\n')
      .findIndex((text) => text.includes('bicycle'));
    for (let i = 0; i < line; i++) await editor.page.keyboard.press('ArrowDown');
    for (const key of ['End', 'ArrowLeft']) await editor.page.keyboard.press(key);
    await editor.command('Chatfile: Extract to a Shared File');
    await editor.pick('This Message’s Text');
    await editor.answer('The path of the file', '../system.md');
    await editor.page.locator('.view-line', { hasText: '$file' }).waitFor();
    await editor.saveAll();
    await holds('chats/base.chat.json', /"\$file": "\.\.\/system\.md"/);
  });

  it('has the judge check a captured answer, cites what holds, and follows the citation', async () => {
    const view = editor.webview();
    await editor.openFile(CAPTURED);
    await editor.command('Chatfile: Ask the Judge About the Last Answer');
    await view.locator('.verdicts', { hasText: /1 supported\s*1 doubted/ }).waitFor();
    await editor.command('Chatfile: Add Citations to the Last Answer');
    const citation = view.getByRole('button', { name: /^Citation 1: .*Supported, says the judge/ });
    await citation.waitFor();
    await editor.saveAll();
    await holds(CAPTURED, /<co>Your order is on its way with PostNL\.<\/co.*> It arrives tomorrow\./);
    await editor.page.keyboard.press('ControlOrMeta+2');
    await tabTo(citation);
    await editor.page.keyboard.press('Enter');
    await view.locator('.source.selected:focus', { hasText: 'PostNL' }).waitFor();
    await checkLooks(view);
    await editor.screenshot('journey claims');
  });

  it('records a suite when a replay finds no recording', async () => {
    editor.write({ 'chats/suite.chat.json': SUITE });
    await editor.command('View: Close All Editors');
    await editor.openFile('chats/suite.chat.json');
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.page.locator('.test-explorer .monaco-list-row', { hasText: 'suite' }).waitFor();
    await editor.command('Test: Run All Tests');
    await followNotification('2 tests have no recording');
    await passed('2/2');
  });

  it('shows what an edit to the prompt broke, and keeps only the change that is accepted', async () => {
    editor.write({ 'system.md': BROKEN_PROMPT });
    const asked = server.requests.length;
    await editor.command('Test: Run All Tests');
    await passed('0/2');
    assert.equal(server.requests.length, asked);
    await followNotification('2 tests have changed');
    await followNotification('1 regressed, 1 changed');
    await editor.pick('an order');
    await tab('Regressed: an order');
    await editor.page.locator('.monaco-diff-editor', { hasText: /find_order\swas\snot\scalled/ }).waitFor();
    await editor.screenshot('journey review');
    await editor.command('Chatfile: Reject Change');
    await tab('Changed: a greeting');
    await editor.command('Chatfile: Accept Change');
    await eventually(() => {
      const { tests } = JSON.parse(editor.read('chats/suite.recording.json'));
      assert.equal(tests['a greeting'].turns[0].answer, 'Hello!');
      assert.match(tests['an order'].turns[0].answer, /PostNL/);
    });
  });
});
