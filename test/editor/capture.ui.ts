import assert from 'node:assert/strict';
import { startModelServer } from '../support/model-server';
import { settingsFor } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const APP = `const system = { role: 'system', content: 'You help with orders.' };
const ask = (...messages) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST', body: JSON.stringify({ model: 'scripted', messages: [system, ...messages] }),
}).then((response) => response.text());
await ask({ role: 'user', content: 'Where is my order?' });
await ask({ role: 'user', content: 'Is it paid?' }, { role: 'tool', tool_call_id: 'lost', content: 'Paid' });`;

describe('a capture', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(['On its way.', { status: 400, body: { error: { message: 'No such call.' } } }]);
    return { files: { 'app.mjs': APP }, settings: settingsFor(server) };
  });
  after(() => server.close());

  it('lists the conversations of an app in its terminal, opens them, and offers a shared base', async () => {
    const { page } = editor;
    const row = (text) => page.locator('.sidebar .monaco-list-row', { hasText: text });
    const status = page.locator('[id$="chatfile.capture"]');
    await editor.command('Chatfile: Start Capture');
    await editor.pick('scripted');
    await editor.answer('A folder for the conversations', 'captured');
    await status.filter({ hasText: /http:\/\/127\.0\.0\.1:\d+\/v1/ }).waitFor();
    await editor.notification('real conversations').waitFor();

    await page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
    await page.keyboard.type(`"${process.execPath}" app.mjs\n`);
    await row('400 No such call.').waitFor();
    await row('where-is-my-order').click();
    await editor.webview().getByText('On its way.').waitFor();
    await editor.screenshot('capture');

    await status.click();
    await editor.pick('Stop Capture');
    await status.waitFor({ state: 'hidden' });
    await editor.notification('repeat one prompt').getByRole('button', { name: 'Move to a Shared Base' }).click();
    await eventually(() => assert.match(editor.read('captured/where-is-my-order.chat.json'), /"extends": "base/));
    assert.match(editor.read('captured/base.chat.json'), /You help with orders/);
  });
});
