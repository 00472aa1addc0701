import assert from 'node:assert/strict';
import { user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { eventually, useEditor } from './support/workbench';

describe('Restricted Mode', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(['Trusted now.']);
    return {
      restricted: true,
      settings: { 'chatfile.endpoints': { scripted: { type: 'vllm', baseUrl: server.baseUrl } } },
      files: { 'a.chat.json': { endpoint: 'scripted', model: 'm', messages: [user('Anyone there?')] } },
    };
  });
  after(() => server.close());

  it('previews, but runs only once the workspace is trusted', async () => {
    await editor.openFile('a.chat.json');
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('Anyone there?').waitFor();
    await editor.command('Chatfile: Run');
    await editor.notification('nothing runs').getByRole('button', { name: 'Manage Workspace Trust' }).click();
    assert.equal(server.requests.length, 0);
    await editor.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await editor.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor({ state: 'hidden' });
    await editor.command('View: Close Editor');
    await editor.openFile('a.chat.json');
    await editor.command('Chatfile: Run');
    await eventually(() => assert.match(editor.read('a.chat.json'), /Trusted now/));
  });
});
