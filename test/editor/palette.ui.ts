import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { PALETTE, titlesOf } from '../support/palette';
import { pausedAfter, settingsFor } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const FILES = {
  'a.chat.json': { messages: [user('Anyone there?')] },
  'b.chat.json': { messages: [user('Is it paid?')], expect: { contains: 'Paid' } },
  'notes.md': 'Some notes.',
};
const OUR_TITLES = titlesOf(JSON.parse(readFileSync('package.json', 'utf8')).contributes.commands);

/** Waits until the palette lists the commands of these groups of `PALETTE`, those that work anywhere, and no others. */
async function offers({ page }, ...groups) {
  const wanted = ['anywhere', ...groups].flatMap((group) => PALETTE[group]).sort();
  // A list has only the rows that fit on the screen.
  await page.setViewportSize({ width: 1000, height: 3600 });
  await eventually(async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill('>Chatfile: ', { timeout: 4000 });
    const labels = page.locator('.quick-input-list .label-name:visible');
    await labels.filter({ hasText: 'Chatfile: Show Log' }).waitFor({ timeout: 4000 });
    const titles = (await labels.allTextContents()).map((label) => label.replace('Chatfile: ', ''));
    assert.deepEqual(titles.filter((title) => OUR_TITLES.includes(title)).sort(), wanted);
  });
  await page.keyboard.press('Escape');
}

describe('the Command Palette', () => {
  const TRUSTED = ['trust', 'trustAndNoCapture'];
  const WITH_CHAT = [...TRUSTED, 'chat', 'trustAndChat'];
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    // Escape, which closes the palette, would otherwise also drop a selection.
    const keys = [{ key: 'escape', command: '-cancelSelection' }];
    const settings = { ...settingsFor(server), 'testing.automaticallyOpenTestResults': 'neverOpen' };
    return { files: FILES, settings, keybindings: keys };
  });
  after(() => server.close());

  it('offers nothing about a chat while none is on screen', async () => {
    await offers(editor, ...TRUSTED);
    await editor.openFile('notes.md');
    await editor.command('Select All');
    await offers(editor, ...TRUSTED, 'selection', 'trustAndSelection');
    await editor.command('View: Close All Editors');
  });

  it('offers Stop in place of Run while the chat runs', async () => {
    await editor.openFile('a.chat.json');
    await offers(editor, ...WITH_CHAT, 'cursorInChat', 'trustAndIdleChat');
    const { reply, resume } = pausedAfter('Yes, ', 'here.');
    script.push(reply);
    await editor.command('Chatfile: Run');
    await offers(editor, ...WITH_CHAT, 'cursorInChat', 'run');
    resume();
    await offers(editor, ...WITH_CHAT, 'cursorInChat', 'trustAndIdleChat');
  });

  it('means the chat of the preview in front, though another chat is beside it', async () => {
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('Yes, here.').waitFor();
    await editor.openFile('b.chat.json');
    await editor.page.keyboard.press('ControlOrMeta+2');
    await offers(editor, ...WITH_CHAT, 'trustAndIdleChat');
    script.push('Still here.');
    await editor.command('Chatfile: Retry Last Answer');
    await eventually(() => assert.match(editor.read('a.chat.json'), /Still here/));
    await editor.runsEnded();
    await editor.command('View: Close All Editors');
    await offers(editor, ...TRUSTED);
  });

  it('offers to review, accept and reject only while there is a change', async () => {
    script.push('Paid.', 'No idea.');
    await editor.command('Chatfile: Record Tests');
    await eventually(() => assert.match(editor.read('b.recording.json'), /Paid\./));
    await editor.command('Chatfile: Run Tests Live');
    await offers(editor, ...TRUSTED, 'changes');
    await editor.command('Chatfile: Review Test Changes');
    await offers(editor, ...TRUSTED, 'changes', 'changeInFront');
    await editor.command('Chatfile: Reject Change');
    await offers(editor, ...TRUSTED);
  });

  it('follows a capture and a scratch chat', async () => {
    await editor.command('Chatfile: Start Capture');
    await editor.pick('scripted');
    await editor.answer('A folder for the conversations', 'captured');
    // The capture's list shares the side bar with the panel, which starts a scratch chat.
    await offers(editor, 'trust', 'capture', 'scratchChat');
    await editor.command('Chatfile: Stop Capture');
    await offers(editor, ...TRUSTED, 'scratchChat');
  });
});

describe('the Command Palette in Restricted Mode', () => {
  const editor = useEditor({ restricted: true, files: FILES });

  it('offers nothing that runs or sends', async () => {
    await offers(editor);
    await editor.openFile('a.chat.json');
    await offers(editor, 'chat', 'cursorInChat');
  });
});
