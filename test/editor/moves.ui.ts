import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { assistant, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { settingsFor } from './support/pages';
import { contents, panelOf } from './support/panel';
import { eventually, until, useEditor } from './support/workbench';

const prompted = (file) => ({ messages: [{ role: 'system', content: { $file: file } }, user('Hi')] });
const FILES = {
  'prompt.md': 'Be brief.',
  'guide.md': '# Guide\n\nRefunds take 5 days.\n',
  'base.chat.json': prompted('prompt.md'),
  'base.recording.json': { version: 2, tests: {} },
  'child.chat.json': { extends: 'base.chat.json' },
  'sub/keep.txt': '',
};

function actionsIn(editor) {
  const has = (name) => existsSync(path.join(editor.folder, name));
  return {
    has,
    saved: (name, value) => eventually(() => assert.deepEqual(JSON.parse(editor.read(name)), value)),
    allSaved: () => editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' }),
    confirm: (label) => editor.dialog().getByRole('button', { name: label, exact: true }).click(),
    async inExplorer(keys) {
      await editor.command('File: Focus on Files Explorer');
      await editor.page.locator('.explorer-folders-view .monaco-list:focus').waitFor();
      await editor.page.keyboard.press(keys);
    },
    async saveTo(name) {
      const input = editor.page.locator('.quick-input-box input');
      await eventually(async () => assert.ok((await input.inputValue()).startsWith(editor.folder)));
      const target = path.join(editor.folder, name);
      await input.fill(target);
      // While the dialog reads the folder it ignores Enter, and afterwards it may put its own suggested name back.
      await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'keep.txt' }).waitFor();
      await eventually(async () => {
        if (await input.isVisible()) {
          if ((await input.inputValue()) !== target) await input.fill(target);
          assert.equal(await input.inputValue(), target);
          await input.press('Enter');
        }
        await input.waitFor({ state: 'hidden', timeout: 2000 });
      });
      await until(() => has(name));
    },
  };
}

describe('a chat that moves', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const files = {
      ...FILES,
      'one.chat.json': [user('One')],
      'one.recording.json': { of: 'one' },
      'taken.recording.json': { of: 'another' },
      'failed.chat.json': [user('Hi')],
      'pruned.chat.json': [user('Hi'), assistant('Keep me.')],
    };
    return { files, settings: { ...settingsFor(server), 'explorer.confirmUndo': 'light' } };
  });
  after(() => server.close());
  const { has, saved, allSaved, confirm, inExplorer, saveTo } = actionsIn(editor);
  const { view, button, composer, named, open, send, turn } = panelOf(editor, script);
  const hasDraft = (text) => eventually(async () => assert.equal(await composer().inputValue(), text));
  const tab = (name) => editor.page.locator('.tab', { hasText: name });
  async function addGuide() {
    await editor.command('File: Focus on Files Explorer');
    const guide = editor.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'guide.md' });
    await editor.chooseInMenu(guide, 'Add to Chat File as Documents');
  }

  it('in the Explorer takes its recording and paths along, and Undo and Redo do too', async () => {
    async function isAt(folder, up) {
      await saved(`${folder}base.chat.json`, prompted(`${up}prompt.md`));
      await saved('child.chat.json', { extends: `${folder}base.chat.json` });
      await until(
        () => has(`${folder}base.recording.json`) && has('base.recording.json') !== has('sub/base.recording.json'),
      );
      await allSaved();
      assert.notEqual(has('base.chat.json'), has('sub/base.chat.json'));
    }
    await editor.openFile('base.chat.json');
    await editor.command('Chatfile: Open Chat');
    await composer().fill('Unsent');
    await turn('Hi').last().hover();
    await turn('Hi').last().getByRole('button', { name: /^Edit/ }).click();
    const form = () => view().locator('.form-field textarea');
    await form().fill('Hello');
    await editor.rename('base.chat.json', 'sub/base.chat.json');
    await editor.dialog().waitFor();
    await editor.screenshot('move asks');
    await confirm('OK');
    await isAt('sub/', '../');
    await editor.command('Chatfile: Open Chat');
    await hasDraft('Unsent');
    await eventually(async () => assert.equal(await form().inputValue(), 'Hello'));
    await inExplorer('Control+z');
    await isAt('', '');
    await inExplorer('Control+y');
    await isAt('sub/', '../');
    await inExplorer('Control+z');
    await isAt('', '');
  });

  it('never replaces a recording, nor carries it off with Undo', async () => {
    await editor.rename('one.chat.json', 'taken.chat.json');
    await editor
      .notification('The recording stays at one.recording.json, because taken.recording.json exists')
      .waitFor();
    await inExplorer('Control+z');
    await until(() => has('one.chat.json'));
    await saved('one.recording.json', { of: 'one' });
    await saved('taken.recording.json', { of: 'another' });
  });

  it('leaves no notification that would run its old name', async () => {
    script.push({ status: 400 });
    await editor.openFile('failed.chat.json');
    await editor.command('Chatfile: Run');
    await editor.notification('Scripted error 400').waitFor();
    await editor.rename('failed.chat.json', 'later.chat.json');
    await until(() => has('later.chat.json'));
    await editor.command('Notifications: Show Notifications');
    await button('Run Again', editor.notification('Scripted error 400')).click();
    await editor.page.locator('.statusbar-item', { hasText: 'out of date' }).waitFor();
    await editor.command('Notifications: Clear All Notifications');
  });

  it("keeps the panel's Undo", async () => {
    await open('pruned.chat.json');
    await turn('Keep me.').hover();
    await button('Delete', turn('Keep me.')).click();
    await button('Undo').waitFor();
    await editor.rename('pruned.chat.json', 'whole.chat.json');
    await until(() => has('whole.chat.json'));
    await editor.command('Chatfile: Open Chat');
    await named('whole.chat.json');
    await button('Undo').click();
    await eventually(() => assert.deepEqual(contents(JSON.parse(editor.read('whole.chat.json'))), ['Hi', 'Keep me.']));
  });

  it('by Save As is a whole copy, and the first is as it was', async () => {
    await editor.openFile('base.chat.json');
    await editor.command('File: Save As...');
    await saveTo('sub/copy.chat.json');
    await saved('sub/copy.chat.json', prompted('../prompt.md'));
    await saved('sub/copy.recording.json', FILES['base.recording.json']);
    await saved('base.chat.json', prompted('prompt.md'));
    assert.ok(has('base.recording.json'));
    await allSaved();
  });

  it('from an untitled file into a subfolder keeps its links and its draft', async () => {
    await editor.command('View: Close All Editors');
    await editor.command('Chatfile: New Chat File');
    await tab('Untitled').waitFor();
    await addGuide();
    await editor.notification('Documents added to Untitled').waitFor();
    await editor.command('Chatfile: Open Chat');
    await named('Untitled');
    await composer().fill('Not yet');
    await editor.focusText();
    await editor.command('File: Save');
    await saveTo('sub/new.chat.json');
    await eventually(() => assert.match(editor.read('sub/new.chat.json'), /"\.\.\/guide\.md#L1/));
    await named('new.chat.json');
    await hasDraft('Not yet');
  });

  it('from a scratch chat keeps its citations, verdicts and draft, and leaves nothing behind', async () => {
    await editor.command('View: Close All Editors');
    await editor.command('Chatfile: New Scratch Chat');
    await named('Scratch chat');
    await view().locator('.file-name').click();
    await tab('scratch-').waitFor();
    await addGuide();
    await editor.notification('Documents added to Scratch chat').waitFor();
    await editor.command('Chatfile: Open Chat');
    await send('How long?', 'It takes <co>5 days</co: 0:[0]>.');
    await view().locator('.cited.supported').waitFor();
    await editor.runsEnded();
    await composer().fill('And then?');
    const scratch = new URL(await editor.page.locator('.monaco-editor[data-uri*="scratch-"]').getAttribute('data-uri'));
    const recording = path.relative(editor.folder, scratch.pathname.replace('.chat.json', '.recording.json'));
    const verdicts = { version: 2, tests: {}, verdicts: { 'claim-0': { statement: 'Soon', pass: true } } };
    editor.write({ [recording]: verdicts });
    await editor.focusText();
    await editor.page.keyboard.press('Control+Home');
    await editor.page.keyboard.press('ArrowRight');
    await editor.page.keyboard.insertText('"expect": {"contains": "5"},');
    await editor.command('Testing: Focus on Test Explorer View');
    const tests = editor.page.locator('.test-explorer .monaco-list-row');
    await tests.filter({ hasText: /scratch/i }).waitFor();

    await editor.command('Chatfile: Save Scratch Chat as File');
    await saveTo('sub/kept.chat.json');
    await eventually(() => assert.match(editor.read('sub/kept.chat.json'), /"contains".*"\.\.\/guide\.md#L1/s));
    await named('kept.chat.json');
    await hasDraft('And then?');
    await view().locator('.cited.supported').waitFor();
    await saved('sub/kept.recording.json', verdicts);
    assert.ok(!has(recording));
    await tab('scratch-').waitFor({ state: 'detached' });
    await editor.screenshot('scratch saved');
    await editor.command('Testing: Focus on Test Explorer View');
    await tests.filter({ hasText: 'kept.chat.json' }).waitFor();
    await tests.filter({ hasText: /scratch/i }).waitFor({ state: 'detached' });

    await editor.focusText();
    await editor.page.keyboard.press('Control+z');
    await editor.page.keyboard.press('Control+z');
    await until(() => has(recording) && !has('sub/kept.chat.json'));
    await editor.command('Chatfile: Open Chat');
    await named('Scratch chat "How long?"');
    await view().locator('.cited.supported').waitFor();
    await hasDraft('And then?');
  });

  it('into a fork of a scratch chat has a name of its own', async () => {
    await editor.command('Chatfile: New Scratch Chat');
    await named('Scratch chat');
    await send('Any tea?', 'Yes');
    const answer = turn('Yes');
    await answer.waitFor();
    await editor.runsEnded();
    await answer.hover();
    await answer.getByRole('button', { name: /^Fork/ }).click();
    await named('Scratch chat "Any tea?" (fork 1)');
    await editor.command('Chatfile: Show Recent Chats');
    const labels = editor.page.locator('.quick-input-list .label-name', { hasText: 'Any tea?' });
    await eventually(async () => assert.deepEqual(await labels.allTextContents(), ['Any tea? (fork 1)', 'Any tea?']));
    await editor.page.keyboard.press('Escape');
  });
});

describe('a rename in Restricted Mode', () => {
  const files = { ...FILES, '.private': 'Secret', 'nosy.chat.json': prompted('.private') };
  const editor = useEditor({ files, restricted: true });
  const { saved, confirm } = actionsIn(editor);

  it('is followed, but hands no chat a hidden file', async () => {
    await editor.openFile('nosy.chat.json');
    await editor.page.locator('.squiggly-error').first().waitFor();
    await editor.rename('prompt.md', 'system.md');
    await confirm('OK');
    await saved('base.chat.json', prompted('system.md'));
    await editor.rename('.private', 'public.txt');
    await editor.notification('nosy.chat.json still names .private').waitFor();
    await saved('nosy.chat.json', prompted('.private'));
  });
});
