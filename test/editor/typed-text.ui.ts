import assert from 'node:assert/strict';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { checkLooks, settingsFor } from './support/pages';
import { contents, panelOf } from './support/panel';
import { eventually, useEditor } from './support/workbench';

const TWO_TURNS = { messages: [user('One'), assistant('Uno'), user('Two'), assistant('Dos')] };
const SHOP = {
  tools: [tool('stock', { item: { type: 'string' } })],
  handlers: { stock: { mock: [{ when: { item: 'tea' }, result: { left: 12 } }, { result: { left: 0 } }] } },
};
const lookedUp = (item, group) => [
  user(`Any ${item}?`),
  calling(call(item, 'stock', { item })),
  result(item, { item }),
  assistant(`We have <co>${item}</co: ${group}:[0]>.`),
];
const RICE = { calls: [{ name: 'stock', arguments: { item: 'rice' } }] };

describe('what is typed in the panel', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const files = {
      'other.chat.json': [],
      'kept.chat.json': { documents: ['Old text'], ...TWO_TURNS },
      'twins.chat.json': { messages: [user('Yes'), assistant('Uno'), user('Yes'), assistant('Dos')] },
      'cited.chat.json': { ...SHOP, messages: [...lookedUp('jam', 0), ...lookedUp('oil', 1)] },
      'mock.chat.json': { ...SHOP, handlers: { stock: { function: 'shop.py#stock' } }, messages: lookedUp('jam', 0) },
      'broken.chat.json': '{"messages": [',
      'card.chat.json': { ...SHOP, messages: lookedUp('jam', 0) },
      ...Object.fromEntries(['gone', 'changed', 'empty', 'retry'].map((name) => [`${name}.chat.json`, TWO_TURNS])),
    };
    return { files, settings: settingsFor(server) };
  });
  beforeEach(() => void (script.length = 0));
  after(() => server.close());

  const { view, composer, button, turn, named, idle, saved, open, send, setStepMode } = panelOf(editor, script);
  const boxes = () => view().locator('.form textarea');
  const holds = (locator, ...texts) =>
    eventually(async () => assert.deepEqual(await locator.evaluateAll((all) => all.map(({ value }) => value)), texts));
  const has = (name, ...texts) => saved(name, (chat) => assert.deepEqual(contents(chat), texts));
  async function edit(opener, text) {
    const count = await boxes().count();
    await opener.click();
    await eventually(async () => assert.equal(await boxes().count(), count + 1));
    await view().locator('.form textarea:focus').fill(text);
  }
  async function lookAwayFrom(name) {
    await editor.openFile('other.chat.json');
    await named('other.chat.json');
    await editor.openFile(name);
    await named(name);
  }

  it('stays in several forms through a look at another chat, and a reload', async () => {
    await open('kept.chat.json');
    await view().getByRole('button', { name: 'Old text' }).click();
    await edit(button('Edit Document'), 'New text');
    await edit(button('Edit', turn('Two')), 'Second');
    await lookAwayFrom('kept.chat.json');
    await holds(boxes(), 'New text', 'Second');
    // The forms have come back without taking the keys from the editor.
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.reload();
    await holds(boxes(), 'New text', 'Second');
    await editor.screenshot('forms kept');
    await checkLooks(view());
    await button('Save').last().click();
    await has('kept.chat.json', 'One', 'Uno', 'Second', 'Dos');
    await holds(boxes(), 'New text');
    await button('Save').click();
    await saved('kept.chat.json', ({ documents }) => assert.deepEqual(documents, ['New text']));
  });

  it('stays on its turn when an earlier one with the same words is deleted', async () => {
    await open('twins.chat.json');
    await edit(button('Edit', turn('Yes').last()), 'No');
    await button('Delete with Its Replies').first().click();
    await has('twins.chat.json', 'Yes', 'Dos');
    await turn('Uno').waitFor({ state: 'detached' });
    await holds(view().locator('.turn.user textarea'), 'No');
    await button('Save').click();
    await has('twins.chat.json', 'No', 'Dos');
  });

  it('keeps citing the same source when an earlier call is deleted', async () => {
    await open('cited.chat.json');
    await edit(button('Edit', turn('We have oil')), 'There is <co>oil</co: 1:[0]>.');
    await button('Delete with Its Replies', turn('Any jam?')).click();
    await turn('Any jam?').waitFor({ state: 'detached' });
    await button('Save').click();
    await saved('cited.chat.json', (chat) => assert.equal(contents(chat)[3], 'There is <co>oil</co: 0:[0]>.'));
  });

  it('is shown when its own turn is deleted, and comes back after Undo and after Escape', async () => {
    await open('gone.chat.json');
    await edit(button('Edit', turn('Dos')), 'Mine');
    await button('Delete with Its Replies', turn('Two')).click();
    await holds(view().getByLabel('Your text'), 'Mine');
    await editor.screenshot('form without its turn');
    await checkLooks(view());
    await button('Undo').click();
    await holds(boxes(), 'Mine');
    await view().getByText('Restored.').waitFor();
    await boxes().press('Escape');
    await view().getByText('Your edit was discarded.').waitFor();
    await holds(boxes());
    await button('Undo').click();
    await holds(boxes(), 'Mine');
  });

  it('replaces a text that changed in the file only after showing it', async () => {
    await open('changed.chat.json');
    await edit(button('Edit', turn('Uno')), 'Mine');
    editor.write({ 'changed.chat.json': { messages: TWO_TURNS.messages.with(1, assistant('Theirs')) } });
    await turn('Theirs').getByText('Saving puts yours in its place').waitFor();
    await editor.screenshot('form on a changed turn');
    await button('Save').click();
    await has('changed.chat.json', 'One', 'Mine', 'Two', 'Dos');
  });

  it('is not resent, or saved, as an empty question', async () => {
    const sent = server.requests.length;
    await open('empty.chat.json');
    await edit(button('Edit', turn('One')), ' ');
    await view().getByText('Resending replaces everything after this message.').waitFor();
    await button('Save and Resend').click();
    await view().locator('.form').getByText('A question cannot be empty.').waitFor();
    await has('empty.chat.json', 'One', 'Uno', 'Two', 'Dos');
    assert.equal(server.requests.length, sent);
    await boxes().fill('1');
    await view().getByRole('alert').waitFor({ state: 'detached' });
  });

  it('is removed by Retry from Here only after a warning, and Undo brings it back', async () => {
    await open('retry.chat.json');
    script.push('Eins');
    const sent = server.requests.length;
    for (const choice of ['Cancel', 'Retry']) {
      await button('Retry from Here', turn('Uno')).click();
      await editor.dialog().getByText('Turns after this reply: 2.').waitFor();
      assert.equal(server.requests.length, sent);
      await button(choice, editor.dialog()).click();
    }
    await has('retry.chat.json', 'One', 'Eins');
    await button('Undo').waitFor();
    await lookAwayFrom('retry.chat.json');
    await button('Undo').click();
    await has('retry.chat.json', 'One', 'Uno', 'Two', 'Dos');
  });

  it('gives way to a mock only after the handler has been shown', async () => {
    await open('mock.chat.json');
    for (const choice of ['Cancel', 'Keep as Mock']) {
      await button('Keep as Mock').click();
      await editor.dialog().getByText('shop.py#stock').waitFor();
      assert.match(editor.read('mock.chat.json'), /shop\.py/);
      await button(choice, editor.dialog()).click();
    }
    await saved('mock.chat.json', ({ handlers }) => assert.deepEqual(Object.keys(handlers.stock), ['mock']));
    await button('Dismiss').click();
    await button('Undo').waitFor({ state: 'detached' });
  });

  it('waits in the composer while the file is broken, and the error goes once that is mended', async () => {
    await open('broken.chat.json');
    await send('Hello');
    await view().locator('footer').getByRole('alert').waitFor();
    editor.write({ 'broken.chat.json': TWO_TURNS });
    await view().getByRole('alert').waitFor({ state: 'detached' });
    await holds(composer(), 'Hello');
  });

  const args = () => view().getByRole('textbox', { name: 'Arguments' });

  it("stays in a call's card, which refuses arguments that break the schema, and Approve sends it", async () => {
    await open('card.chat.json');
    await setStepMode(true);
    await send('Any rice?', RICE, 'Done.');
    await args().fill('{"item": 5}');
    const sent = server.requests.length;
    await button('Approve').click();
    await view()
      .locator('.call')
      .getByRole('alert')
      .getByText(/item.*string/)
      .waitFor();
    await editor.screenshot('card with bad arguments');
    assert.equal(server.requests.length, sent);
    assert.doesNotMatch(editor.read('card.chat.json'), /Invalid/);

    await args().fill('{"item": "tea"}');
    await button('Type Result').click();
    await view().getByRole('textbox', { name: 'Result' }).fill('Half a result');
    await lookAwayFrom('card.chat.json');
    await holds(view().getByRole('textbox', { name: 'Result' }), 'Half a result');
    await button('Cancel').click();
    // Escape stops the run, and the next one asks about the same call.
    await args().press('Escape');
    await editor.runsEnded();
    await button('Retry').click();
    await holds(args(), '{"item": "tea"}');
    await button('Approve').click();
    await turn('Done.').waitFor();
    await saved('card.chat.json', (chat) => assert.deepEqual(contents(chat).at(-2), { left: 12 }));
  });

  it('stays on its call when an earlier call is taken out of the file', async () => {
    await idle();
    await send('And now?', RICE);
    await args().fill('{"item": "salt"}');
    const chat = JSON.parse(editor.read('card.chat.json'));
    editor.write({ 'card.chat.json': { ...chat, messages: chat.messages.slice(4) } });
    await turn('Any jam?').waitFor({ state: 'detached' });
    await holds(args(), '{"item": "salt"}');
    await button('Stop').click();
    await setStepMode(false);
  });
});
