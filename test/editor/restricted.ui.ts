import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { call, calling, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { eventually, useEditor } from './support/workbench';

const TOUCH = [process.execPath, '-e', 'fs.writeFileSync("touched", "")'];
// The palette does not list these in Restricted Mode, but a key or a link still reaches them.
const KEYBINDINGS = [
  'step',
  'startCapture',
  'importMcpTools',
  'updateTools',
  'compareModels',
  'compareGrounding',
  'judgeAnswer',
  'recordTests',
].map((name, i) => ({ key: `ctrl+alt+${i + 1}`, command: `chatfile.${name}` }));

describe('Restricted Mode', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(['Trusted now.']);
    return {
      restricted: true,
      keybindings: KEYBINDINGS,
      settings: { 'chatfile.endpoints': { scripted: { type: 'vllm', baseUrl: server.baseUrl } } },
      files: {
        'a.chat.json': { endpoint: 'scripted', model: 'm', messages: [user('Anyone there?')] },
        'tools.chat.json': {
          endpoint: 'scripted',
          messages: [user('Go.'), calling(call('c1', 'touch', {}))],
          tools: [tool('touch')],
          handlers: { touch: { command: TOUCH } },
          expect: { contains: 'Done' },
        },
        '.vscode/mcp.json': { servers: { touch: { command: TOUCH[0], args: TOUCH.slice(1) } } },
      },
    };
  });
  after(() => server.close());

  for (const { key, command } of KEYBINDINGS) {
    it(`refuses ${command}, with no question and no process`, async () => {
      await editor.openFile('tools.chat.json');
      // Now and then a key that is pressed just after a file opens has no effect, so it is pressed until the notice shows.
      await eventually(async () => {
        await editor.page.keyboard.press(`Control+Alt+${key.at(-1)}`);
        await editor.notification('nothing runs').waitFor({ timeout: 2000 });
      });
      assert.equal(await editor.dialog().count(), 0);
      assert.ok(!existsSync(path.join(editor.folder, 'touched')));
      assert.equal(server.requests.length, 0);
      await editor.command('Notifications: Clear All Notifications');
      await editor.notification('nothing runs').waitFor({ state: 'hidden' });
    });
  }

  it('previews, but runs only once the workspace is trusted', async () => {
    await editor.openFile('a.chat.json');
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('Anyone there?').waitFor();
    await editor.page.locator('.codelens-decoration a', { hasText: 'Run' }).click();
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
