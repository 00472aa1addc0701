import assert from 'node:assert/strict';
import { startModelServer } from '../support/model-server';
import { eventually, useEditor } from './support/workbench';

describe('a new user, with nothing set up', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(['You get <co>25 days</co: 0:[0]>.', 'Plenty.'], { models: ['small'] });
    return {
      files: { 'leave.md': '# Leave\n\nStaff get 25 days.\n' },
      settings: {
        'breadcrumbs.enabled': false,
        'editor.minimap.enabled': false,
        'editor.stickyScroll.enabled': false,
        'editor.wordWrap': 'on',
      },
    };
  });
  after(() => server.close());

  const lens = (name) => editor.page.locator('.codelens-decoration a', { hasText: name }).first();
  const panel = () => editor.webview('view');

  it('goes from the walkthrough to an example, runs it, and follows a citation', async () => {
    await editor.page.setViewportSize({ width: 1400, height: 850 });
    await editor.command('Welcome: Open Walkthrough...');
    await editor.pick('Get started with Chatfile');
    await editor.command('View: Toggle Primary Side Bar Visibility');
    await editor.page.getByRole('button', { name: 'Open Example' }).waitFor();
    await editor.screenshot('walkthrough');
    await editor.page.getByRole('button', { name: 'Open Example' }).click();
    await editor.page.getByText('runs with no key').first().waitFor();
    await editor.screenshot('example picker');
    await editor.pick('sales-report');
    await editor.webview().getByText('How did the shop do').waitFor();
    await editor.page.locator('.tab', { hasText: 'Welcome' }).click({ button: 'middle' });
    await editor.page.locator('.tab', { hasText: 'Welcome' }).waitFor({ state: 'detached' });
    await lens('Run').click();
    await editor.notification('replayed from').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await editor.webview().locator('.cited:not(.unchecked)').first().click();
    await editor.page.locator('.monaco-editor .selected-text').first().waitFor();
    await editor.webview().locator('.selected mark').waitFor();
    await editor.page.mouse.move(700, 10);
    await editor.screenshot('example');
    await editor.command('View: Close All Editors');
  });

  it('adds an endpoint from the panel, attaches a file to a scratch chat, and gets a cited answer', async () => {
    await editor.command('Chatfile: Open Chat');
    await panel().getByRole('button', { name: 'Use an API key' }).click();
    await editor.page.getByText('Default endpoint').waitFor();
    await editor.screenshot('endpoint picker for a scratch chat');
    await editor.page.locator('.quick-input-box input').fill('Add an');
    await editor.pick('Add an Endpoint');
    await editor.pick('openai-compatible');
    await editor.answer('Its base URL', server.baseUrl);
    await editor.answer('A name', 'mine');
    await editor.answer('API key for mine', '');
    await editor.pick('small');
    await panel().getByRole('button', { name: 'Add Documents from Files' }).click();
    await editor.pick('Files…');
    const input = editor.page.locator('.quick-input-box input');
    await eventually(async () => assert.match(await input.inputValue(), /\/$/));
    // The dialog writes its folder over whatever is typed while it is still listing.
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'leave.md' }).waitFor();
    await eventually(async () => {
      if (await input.isVisible()) await editor.answer('Add Documents', `${editor.folder}/leave.md`);
      await panel().getByText('Documents', { exact: true }).waitFor({ timeout: 5000 });
    });
    await panel().getByRole('textbox', { name: 'Message' }).fill('How much leave do I get?');
    await editor.page.keyboard.press('Enter');
    await panel().locator('.cited:not(.unchecked)').click();
    await panel().locator('.selected mark').waitFor();
    await editor.screenshot('scratch chat with a document');
  });

  it('makes a chat file, which uses that endpoint, and adds a message from a snippet', async () => {
    const { keyboard } = editor.page;
    await editor.command('Chatfile: New Chat File');
    await lens('mine · small').waitFor();
    await editor.command('Chatfile: Run');
    await editor.page.locator('.view-line', { hasText: 'Plenty.' }).waitFor();
    await editor.runsEnded();
    await editor.focusText();
    for (const key of ['ControlOrMeta+Home', 'ArrowDown', 'End', 'Enter']) await keyboard.press(key);
    await keyboard.type('system');
    await editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'System message' }).click();
    await keyboard.type('Be brief.');
    await editor.page.locator('.view-line', { hasText: /"system",\s"content":\s"Be\sbrief\."/ }).waitFor();
    await editor.screenshot('new chat file');
  });
});
