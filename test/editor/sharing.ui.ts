import assert from 'node:assert/strict';
import { user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { sharedProject } from '../support/shared-chats';
import { checkLooks, resize, settingsFor } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const HIDDEN = {
  'hidden.chat.json': { messages: [{ role: 'system', content: { $file: '.prompt.md' } }, user('Hi')] },
  '.prompt.md': 'A hidden prompt.',
};

describe('shared files in the views', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const files = sharedProject(HIDDEN);
    files['chats/rules.chat.json'] = { extends: 'base.chat.json', expect: files['chats/ask.chat.json'].expect };
    files['chats/ask.chat.json'] = { extends: 'rules.chat.json', messages: [user('And T2?')] };
    files['whole.chat.json'] = { model: 'm', messages: [{ role: 'system', content: 'Be kind.' }, user('Hi')] };
    files['chats/base.chat.json'].template = 'mistral-v13';
    const settings = { ...settingsFor(server), 'testing.automaticallyOpenTestResults': 'neverOpen' };
    return { files, settings };
  });
  after(() => server.close());

  const button = (within, name) => within.getByRole('button', { name, exact: true });
  const activeTab = (name) => editor.page.locator('.tab.active', { hasText: name }).first().waitFor();
  const start = async (name, command) => {
    await editor.command('View: Close All Editor Groups');
    await editor.openFile(name);
    await editor.command(command);
  };

  it('marks what is inherited in the preview, opens it, and follows typing there', async () => {
    await start('chats/paid.chat.json', 'Chatfile: Open Preview');
    const view = editor.webview();
    await view.locator('.section-title', { hasText: 'Tools' }).click();
    await button(view, 'tools.json').waitFor();
    await button(view, 'system.md').click();
    await activeTab('system.md');
    await editor.focusText();
    await editor.page.keyboard.type('Hello. ');
    await view.getByText('Hello. You answer').waitFor();
    await editor.screenshot('sharing preview');
    await checkLooks(view);
    await editor.command('File: Revert File');
    await view.getByText('Hello. You answer').waitFor({ state: 'hidden' });
  });

  it('leads from the prompt to its line in the shared file', async () => {
    await start('chats/ask.chat.json', 'Chatfile: Show Prompt');
    await editor.webview().locator('.prompt-text').getByText('Be brief, and cite').click();
    await activeTab('system.md');
    await editor.focusText();
    await editor.page.locator('.statusbar-item', { hasText: /Ln 2, Col 33/ }).waitFor();
    await editor.screenshot('sharing prompt');
  });

  it('offers no change to an inherited turn in the panel, and sends, edits, forks and deletes in its own file', async () => {
    const base = editor.read('chats/base.chat.json');
    await start('chats/paid.chat.json', 'Chatfile: Open Chat');
    const view = editor.webview('view');
    const turn = (text) => view.locator('.turn:not(.partial)', { hasText: text });
    const act = async (text, name) => {
      await turn(text).hover();
      await button(turn(text), name).click();
    };
    const holds = (name, count, last) =>
      eventually(() => {
        const chat = JSON.parse(editor.read(name));
        assert.deepEqual([chat.extends, chat.messages.length], ['base.chat.json', count]);
        assert.match(chat.messages.at(-1).content, last);
      });
    await turn('small shop').hover();
    const labels = await turn('small shop')
      .locator('.actions button')
      .evaluateAll((all) => all.map((one) => one.ariaLabel));
    assert.deepEqual(labels, ['Copy']);
    await resize(editor, 'view', 300);
    await editor.screenshot('sharing panel');
    await checkLooks(view);

    script.push('First.', 'Second.');
    await view.getByRole('textbox', { name: 'Message' }).fill('More?');
    await view.getByRole('textbox', { name: 'Message' }).press('Enter');
    await holds('chats/paid.chat.json', 6, /First/);
    await editor.runsEnded();
    await act('More?', 'Edit');
    await view.locator('.form textarea').fill('Anything else?');
    await button(view, 'Save and Resend').click();
    await holds('chats/paid.chat.json', 6, /Second/);
    await editor.runsEnded();
    await act('Has T1 been paid?', 'Delete with Its Replies');
    await holds('chats/paid.chat.json', 2, /Second/);
    await act('Anything else?', 'Fork from Here into a New File');
    await holds('chats/paid-fork.chat.json', 1, /Anything else/);
    assert.equal(editor.read('chats/base.chat.json'), base);
  });

  it('reads a hidden file only once that is allowed, from the quick fix', async () => {
    await start('hidden.chat.json', 'Chatfile: Open Preview');
    await editor
      .webview()
      .getByRole('button', { name: /^Line 6/ })
      .click();
    await editor.page.locator('.squiggly-error').waitFor();
    await editor.focusText();
    await editor.screenshot('sharing approval');
    await editor.command('Auto Fix...');
    await button(editor.dialog(), 'Allow Once').click();
    await editor.webview().getByText('A hidden prompt.').waitFor();
    await editor.page.locator('.squiggly-error').waitFor({ state: 'hidden' });
  });

  it('extracts the whole setup to a base, and the preview shows the same chat', async () => {
    await start('whole.chat.json', 'Chatfile: Extract to a Shared File');
    await editor.pick('The Whole Setup');
    await editor.page.locator('.quick-input-widget', { hasText: 'The path of the file' }).waitFor();
    await editor.page.locator('.quick-input-box input').fill('hidden.chat.json');
    await editor.page.locator('.quick-input-message', { hasText: 'holds something else' }).waitFor();
    await editor.screenshot('sharing extract');
    await editor.answer('The Whole Setup', 'common.chat.json');
    await eventually(() => assert.match(editor.read('common.chat.json'), /Be kind/));
    await editor.command('Chatfile: Open Preview');
    await button(editor.webview().locator('.turn', { hasText: 'Be kind.' }), 'common.chat.json').waitFor();
    await editor.saveAll();
    assert.deepEqual(JSON.parse(editor.read('whole.chat.json')), {
      extends: 'common.chat.json',
      messages: [user('Hi')],
    });
  });

  it('records a test whose tools and expectations are inherited, and lists none for a base', async () => {
    await editor.command('View: Close All Editor Groups');
    script.push({ calls: [{ name: 'lookup', arguments: { id: 'T2' } }] }, 'Paid.');
    await editor.command('Testing: Focus on Test Explorer View');
    const row = editor.page.locator('.test-explorer .monaco-list-row', { hasText: 'ask.chat.json' });
    await editor.chooseInMenu(row, 'Execute Using Profile');
    await editor.pick('Record');
    await row.locator('.codicon-testing-passed-icon').waitFor();
    assert.equal(await editor.page.locator('.test-explorer .monaco-list-row', { hasText: '.chat.json' }).count(), 1);
    assert.match(editor.read('chats/ask.recording.json'), /lookup/);
  });
});

describe('shared files in Restricted Mode', () => {
  const editor = useEditor({ restricted: true, files: sharedProject(HIDDEN) });

  it('shows those of the workspace, and no hidden one', async () => {
    await editor.openFile('chats/paid.chat.json');
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('small shop').waitFor();
    await editor.command('View: Close All Editor Groups');
    await editor.openFile('hidden.chat.json');
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('needs your approval').waitFor();
    assert.equal(await editor.webview().getByText('A hidden prompt.').count(), 0);
    assert.equal(await editor.dialog().count(), 0);
  });
});
