import assert from 'node:assert/strict';
import { tool, user } from '../support/chat';
import { eventually, useEditor } from './support/workbench';

const record = (value) => JSON.stringify({ conversations: [{ from: 'human', value }] });

describe('the pickers of Import and Copy As', () => {
  const editor = useEditor({
    files: {
      'set.jsonl': `${record('Apples?')}\n${record('Pears?')}\n`,
      'tools.txt': `import os\ntools = [${JSON.stringify(tool('look_up'))}]\n`,
      'app.py': [
        'import os',
        'import sys',
        'import textwrap',
        'messages = [{"role": "user", "content": f"Hello {os.getlogin()}"}]',
        'messages.insert(0, {"role": "system", "content": textwrap.dedent("  Be brief.")})',
      ].join('\n'),
      'a.chat.json': { messages: [user('Hi')] },
    },
  });
  const line = (text) => editor.page.locator('.editor-instance .view-line', { hasText: text }).first();
  const selectAllOf = async (name) => {
    await editor.openFile(name);
    await editor.command('Select All');
    await editor.page.locator('[id="status.editor.selection"]', { hasText: 'selected' }).waitFor();
  };
  const importFrom = async (source) => {
    await editor.command('Chatfile: Import…');
    await editor.page.locator('.quick-input-title', { hasText: 'Import From' }).waitFor();
    await editor.pick(source);
  };

  it('imports a record of the selection', async () => {
    await selectAllOf('set.jsonl');
    await importFrom('Selection');
    await editor.page.locator('.quick-input-list').getByText('Apples?').waitFor();
    await editor.screenshot('convert records');
    await editor.pick('Pears?');
    await line(/"content":\s"Pears\?"/).waitFor();
  });

  it('imports Python that builds its messages, and names the lost value before the skipped imports', async () => {
    await selectAllOf('app.py');
    await importFrom('Selection');
    await line(/"content":\s"Be\sbrief\."/).waitFor();
    const notes = await editor.notification('getlogin').innerText();
    assert.doesNotMatch(notes.slice(0, notes.indexOf('getlogin')), /import os/);
  });

  it('adds the tools on the clipboard to the chat in view, and names what it skipped', async () => {
    await selectAllOf('tools.txt');
    await editor.page.keyboard.press('ControlOrMeta+C');
    await eventually(async () => assert.match(await editor.clipboard(), /look_up/));
    await editor.openFile('a.chat.json');
    await importFrom('Clipboard');
    await editor.pick('Add the Tools to a.chat.json');
    await editor.notification('Skipped line 1: import os').waitFor();
    await editor.command('File: Save');
    await eventually(() => assert.deepEqual(JSON.parse(editor.read('a.chat.json')).tools, [tool('look_up')]));
  });

  it('copies the chat in the format that is picked', async () => {
    await editor.command('Chatfile: Copy As…');
    await editor.page.locator('.quick-input-list').getByText('a program that runs the tool loop').waitFor();
    await editor.screenshot('convert copy as');
    await editor.pick('curl');
    await editor.notification('Copied.').waitFor();
    assert.match(await editor.clipboard(), /Bearer \$OPENAI_API_KEY/);
  });
});
