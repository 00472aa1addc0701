import assert from 'node:assert/strict';
import { ENCRYPTED_PDF } from '../documents/pdf-file';
import { user } from '../support/chat';
import { eventually, useEditor } from './support/workbench';

const CHAT = { messages: [user('How much leave do I get?')] };

describe('adding documents', () => {
  const editor = useEditor({
    files: {
      'a.chat.json': CHAT,
      'docs/leave.md': '# Leave\n\nStaff get 25 days.\n',
      'names.csv': Buffer.from('id,name\nT1,\xd5\xc5\xc8\xfd\n', 'latin1'),
      'docs/locked.pdf': ENCRYPTED_PDF,
      ...Object.fromEntries([1, 2, 3].map((n) => [`huge/${n}.html`, '<p>Many <b>words</b>.\n'.repeat(1e6)])),
    },
  });
  const addFromExplorer = (name) =>
    editor.chooseInMenu(editor.page.getByRole('treeitem', { name, exact: true }), 'Add to Chat File as Documents');

  it('shows progress, and Cancel changes nothing', async () => {
    await editor.openFile('a.chat.json');
    await addFromExplorer('huge');
    const toast = editor.page.locator('.notification-toast', { hasText: 'Reading documents' });
    await toast.getByRole('button', { name: 'Cancel' }).click();
    await toast.waitFor({ state: 'detached' });
    assert.deepEqual(JSON.parse(editor.read('a.chat.json')), CHAT);
  });

  it('offers to read a file that is not UTF-8 in an encoding that the user picks', async () => {
    await editor.openFile('a.chat.json');
    await addFromExplorer('names.csv');
    const toast = editor.page.locator('.notification-toast', { hasText: 'names.csv: it is not UTF-8' });
    await toast.getByRole('button', { name: 'Choose Encoding…' }).click();
    const chinese = editor.page.getByRole('option', { name: /gb18030/ });
    await chinese.waitFor();
    await editor.screenshot('documents encoding');
    await chinese.click();
    await eventually(() =>
      assert.equal(JSON.parse(editor.read('a.chat.json')).documents[0].text, 'id: T1; name: 张三'),
    );
  });

  it('adds a folder from the explorer, and names the file that it skips', async () => {
    await addFromExplorer('docs');
    // The editor drops a toast that comes right after three others, as those of the last test may be.
    await editor.command('Notifications: Show Notifications');
    await editor.notification('locked.pdf: it is encrypted').waitFor();
    await eventually(() => assert.equal(JSON.parse(editor.read('a.chat.json')).documents.at(-1).title, 'Leave'));
    await editor.command('Chatfile: Add Documents from Files');
    await editor.page.getByRole('option', { name: /Folder…/ }).waitFor();
    await editor.screenshot('documents added');
  });
});
