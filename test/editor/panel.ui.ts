import assert from 'node:assert/strict';
import { assistant, call, calling, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import {
  checkEveryLook,
  checkLooks,
  distanceFromEnd,
  pausedAfter,
  resize,
  SAMPLE_FILES,
  settingsFor,
} from './support/pages';
import { contents, panelOf } from './support/panel';
import { eventually, useEditor } from './support/workbench';

const SHOP = {
  tools: [tool('stock', { item: { type: 'string' } }), tool('price', { item: { type: 'string' } })],
  handlers: { stock: { mock: [{ when: { item: 'tea' }, result: { left: 12 } }, { result: { left: 0 } }] } },
  messages: [],
};

const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

describe('the panel', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const edit = { documents: ['Old text'], messages: [user('One'), assistant('Uno'), user('Two'), assistant('Dos')] };
    const files = {
      ...SAMPLE_FILES,
      'shop.chat.json': SHOP,
      'step.chat.json': SHOP,
      'edit.chat.json': edit,
      'a.chat.json': [],
      'b.chat.json': [],
    };
    return { files, settings: settingsFor(server) };
  });
  beforeEach(() => void (script.length = 0));
  after(() => server.close());

  const { view, composer, button, turn, named, idle, saved, open, send } = panelOf(editor, script);

  it('opens on a scratch chat with the focus in the composer, where only a plain Enter sends', async () => {
    const { keyboard } = editor.page;
    await editor.command('Chatfile: Open Chat');
    await named('Scratch chat');
    await view().locator('.composer textarea:focus').waitFor();
    await editor.screenshot('panel empty');
    script.push('你好！');
    await keyboard.type('Hello');
    await keyboard.press('Shift+Enter');
    const ime = await editor.page.context().newCDPSession(editor.page);
    await ime.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
    await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await ime.send('Input.insertText', { text: '你好' });
    await keyboard.press('Enter');
    await turn('你好！').waitFor();
    assert.deepEqual(
      server.requests.map(({ body }) => contents(body)),
      [['Hello\n你好']],
    );
    await eventually(async () => assert.equal(await composer().inputValue(), ''));
  });

  it('keeps the scratch chat and the draft through a reload, and saves it as a file', async () => {
    await composer().fill('Unsent');
    await idle();
    await editor.reload();
    await turn('你好！').waitFor();
    await eventually(async () => assert.equal(await composer().inputValue(), 'Unsent'));
    await editor.command('Chatfile: Save Scratch Chat as File');
    await eventually(async () =>
      assert.match(await editor.page.locator('.quick-input-box input').inputValue(), /conversation/),
    );
    await editor.page.keyboard.press('Enter');
    await named('conversation.chat.json');
    await saved('conversation.chat.json', (chat) => assert.deepEqual(contents(chat), ['Hello\n你好', '你好！']));
  });

  it('runs the tool loop, opens a citation, and is undone from the editor', async () => {
    await open('shop.chat.json');
    await send('Any tea?', { calls: [{ name: 'stock', arguments: { item: 'tea' } }] }, 'We have <co>12</co: 0:[0]>.');
    await view().locator('.cited.supported').click();
    await shows(view().locator('.call .selected mark'), /12/);
    await shows(view().locator('.call'), /\d+ ms/);
    await shows(view().locator('.total'), /40 in · 20 out/);
    await button('Save as Test').waitFor();
    await editor.runsEnded();
    await editor.focusText();
    await editor.page.keyboard.press('Control+z');
    await eventually(async () => assert.equal(await view().locator('.turn').count(), 0));
    await editor.command('File: Save');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  });

  it('writes tool choice and citations to the file', async () => {
    await view().getByLabel('Tool choice').selectOption('tool:price');
    await saved('shop.chat.json', (chat) => assert.equal(chat.tool_choice.function.name, 'price'));
    await view().getByLabel('Citations').selectOption('off');
    await saved('shop.chat.json', (chat) => assert.equal(chat.enable_citations, false));
  });

  it('in step mode edits, refuses and answers calls, and keeps a result as a mock', async () => {
    await open('step.chat.json');
    await view().getByRole('button', { name: 'Step Mode' }).click();
    await view().locator('.settings [aria-pressed="true"]').waitFor();
    const calls = ['stock', 'stock', 'price'].map((name) => ({ name, arguments: { item: 'rice' } }));
    await send('Rice?', { calls }, 'Done.');
    const card = (n) => view().locator('.call').nth(n);
    await card(0).getByLabel('Arguments').fill('{"item": ');
    await button('Approve').click();
    await view().getByRole('alert').getByText('not valid JSON').waitFor();
    await editor.screenshot('panel step');
    await checkLooks(view());
    await card(0).getByLabel('Arguments').fill('{"item": "tea"}');
    await button('Approve').click();
    await button('Refuse', card(1)).click();
    await card(2).getByRole('textbox').fill('{"yuan": 8}');
    await button('Send Result').click();
    await turn('Done.').waitFor();
    await idle();
    await button('Keep as Mock', card(2)).click();
    await saved('step.chat.json', ({ messages, handlers }) => {
      assert.deepEqual(contents(messages.slice(2, 5)), [
        { left: 12 },
        { error: 'The user refused this call.' },
        { yuan: 8 },
      ]);
      assert.deepEqual(handlers.price, { mock: [{ when: { item: 'rice' }, result: { yuan: 8 } }] });
    });
    await view().getByRole('button', { name: 'Step Mode' }).click();
  });

  it('asks before it repeats an interrupted call, and saves the run as a test', async () => {
    const interrupted = { ...calling(call('c1', 'stock', { item: 'tea' })), meta: { started: ['c1'] } };
    editor.write({ 'cut.chat.json': { ...SHOP, messages: [user('Any tea?'), interrupted] } });
    await open('cut.chat.json');
    script.push('We have <co>12</co: 0:[0]>.');
    await button('Run').click();
    await view().locator('.call').getByText('may have had its effect').waitFor();
    await editor.screenshot('panel interrupted');
    await button('Run Again').click();
    await turn('We have').waitFor();
    await idle();
    await button('Save as Test').click();
    await editor.page.locator('.tab.active.dirty').waitFor();
    await editor.command('File: Save');
    await saved('cut.chat.json', ({ expect }) => assert.deepEqual(expect.cited, ['12']));
  });

  it('stops on Escape, leaving the partial text on screen and out of the file', async () => {
    await open('a.chat.json');
    await send('Go', pausedAfter('Half of it', ' and the rest').reply);
    await view().locator('.partial', { hasText: 'Half of it' }).waitFor();
    await composer().press('Escape');
    await view().locator('.partial', { hasText: 'not saved' }).waitFor();
    await editor.screenshot('panel stopped');
    await saved('a.chat.json', (chat) => assert.deepEqual(contents(chat), ['Go']));
  });

  it('shows a failure in place with its reason, keeps the draft, and retries', async () => {
    script.push({ status: 400, body: { error: { message: 'The prompt is too long.' } } }, 'Better.');
    await composer().fill('Next');
    await editor.runsEnded();
    await button('Retry').click();
    await view().getByRole('alert').getByText('The prompt is too long.').waitFor();
    await editor.screenshot('panel failure');
    await checkLooks(view());
    await editor.runsEnded();
    await button('Retry').click();
    await turn('Better.').waitFor();
    await eventually(async () => assert.equal(await composer().inputValue(), 'Next'));
  });

  it('stays at the bottom only while the user is there', async () => {
    const lines = 'A line.\n\n'.repeat(80);
    const { reply, resume } = pausedAfter(`${lines}Middle.`, `\n\n${lines}The end.`);
    await send('Long', reply);
    await view().getByText('Middle.').waitFor();
    await eventually(async () => assert.ok((await distanceFromEnd(view())) < 2));
    await view().locator('.scroller').hover();
    await editor.page.mouse.wheel(0, -400);
    await button('Go to the End').waitFor();
    resume();
    await turn('The end.').waitFor();
    await eventually(async () => assert.ok((await distanceFromEnd(view())) > 1000));
    await button('Go to the End').click();
    await eventually(async () => assert.ok((await distanceFromEnd(view())) < 2));
  });

  it('runs two files at once, also while hidden and with an editor closed', async () => {
    const [a, b] = [pausedAfter('From', ' a'), pausedAfter('From', ' b')];
    await send('First', a.reply);
    await view().locator('.partial').waitFor();
    await editor.command('View: Close Editor');
    await open('b.chat.json');
    await send('Second', b.reply);
    await view().locator('.partial').waitFor();
    await editor.command('View: Toggle Primary Side Bar Visibility');
    a.resume();
    b.resume();
    await saved('a.chat.json', (chat) => assert.equal(contents(chat).at(-1), 'From a'));
    await saved('b.chat.json', (chat) => assert.deepEqual(contents(chat), ['Second', 'From b']));
    await editor.command('Chatfile: Open Chat');
    await turn('From b').waitFor();
  });

  it('loses nothing when the file changes on disk and is renamed during a run', async () => {
    editor.write({ 'old.chat.json': [] });
    await open('old.chat.json');
    const { reply, resume } = pausedAfter('Still', ' here');
    await send('Hello', reply);
    await view().locator('.partial').waitFor();
    editor.write({ 'old.chat.json': [{ role: 'system', content: 'From disk' }, user('Hello')] });
    await turn('From disk').waitFor();
    await editor.command('File: Reveal Active File in Explorer View');
    await editor.page.locator('.explorer-viewlet .monaco-list:focus .focused', { hasText: 'old.chat' }).waitFor();
    await editor.page.keyboard.press('F2');
    await editor.page.locator('.explorer-viewlet input').fill('new.chat.json');
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.tab.active', { hasText: 'new.chat.json' }).waitFor();
    await editor.command('Chatfile: Open Chat');
    await named('new.chat.json');
    await view().locator('.partial', { hasText: 'Still' }).waitFor();
    resume();
    await turn('Still here').waitFor();
    await saved('new.chat.json', (chat) => assert.deepEqual(contents(chat), ['From disk', 'Hello', 'Still here']));
  });

  it('stays on a pinned file, and finds a recent one', async () => {
    await open('b.chat.json');
    await button('Pin This Chat').click();
    await view().locator('.top [aria-pressed="true"]').waitFor();
    await editor.openFile('edit.chat.json');
    await send('Pinned', 'Still b');
    await saved('b.chat.json', (chat) => assert.equal(contents(chat).at(-1), 'Still b'));
    await button('Pin This Chat').click();
    await named('edit.chat.json');
    await editor.command('Chatfile: Show Recent Chats');
    await editor.pick('a.chat.json');
    await turn('From a').waitFor();
  });

  it('edits as plain text, resends, deletes and forks, with Undo', async () => {
    await open('edit.chat.json');
    const has = (...texts) => saved('edit.chat.json', (chat) => assert.deepEqual(contents(chat), texts));
    async function fill(opener, text, confirm) {
      await opener.click();
      await view().locator('.form textarea').fill(text);
      await editor.screenshot('panel form');
      await button(confirm).click();
      await view().locator('.form').waitFor({ state: 'detached' });
    }
    await button('Delete with Its Replies', turn('One')).click();
    await has('Two', 'Dos');
    await button('Undo').click();
    await has('One', 'Uno', 'Two', 'Dos');
    await view().getByRole('button', { name: 'Old text' }).click();
    await fill(button('Edit Document'), 'New\n"text"', 'Save');
    await saved('edit.chat.json', ({ documents }) => assert.deepEqual(documents, ['New\n"text"']));
    await fill(button('Add a system prompt'), 'Be\nbrief', 'Save');
    script.push('Tres');
    await fill(button('Edit', turn('One')), 'Three', 'Save and Resend');
    await has('Be\nbrief', 'Three', 'Tres');
    await editor.runsEnded();
    await button('Undo').click();
    await has('Be\nbrief', 'One', 'Uno', 'Two', 'Dos');
    const zwei = pausedAfter('Zw', 'ei');
    script.push({ status: 400 }, zwei.reply);
    await button('Retry from Here', turn('Dos')).click();
    await view().getByRole('alert').waitFor();
    await editor.runsEnded();
    await button('Retry', view().getByRole('alert')).click();
    await view().locator('.partial', { hasText: 'Zw' }).waitFor();
    await eventually(async () => assert.equal(await turn('Dos').count(), 0));
    await has('Be\nbrief', 'One', 'Uno', 'Two', 'Dos');
    zwei.resume();
    await has('Be\nbrief', 'One', 'Uno', 'Two', 'Zwei');
    await idle();
    await button('Copy', turn('Zwei')).click();
    await eventually(async () => assert.equal(await editor.clipboard(), 'Zwei'));
    await button('Fork from Here into a New File', turn('Uno')).click();
    await named('edit-fork.chat.json');
    await saved('edit-fork.chat.json', (chat) => assert.deepEqual(contents(chat), ['Be\nbrief', 'One', 'Uno']));
  });

  it('looks right and is accessible in each theme, narrow and wide', async () => {
    await open('sample.chat.json');
    await checkEveryLook(editor, 'view', 'panel');
    await resize(editor, 'view', 300);
  });

  it('with nothing configured, guides to a server, a key or an example', async () => {
    editor.write({
      '../data/User/settings.json': {
        ...JSON.parse(editor.read('../data/User/settings.json')),
        'chatfile.defaultEndpoint': '',
      },
    });
    await editor.reload();
    await editor.command('Chatfile: New Scratch Chat');
    await view().getByRole('button', { name: 'Try an example' }).waitFor();
    await editor.screenshot('panel setup');
    await checkLooks(view());
    await send('Anyone?');
    await button('Select Endpoint', view().getByRole('alert')).waitFor();
    await turn('Anyone?').waitFor();
  });
});
