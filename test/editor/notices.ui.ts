import assert from 'node:assert/strict';
import { assistant, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { SAMPLE_FILES, settingsFor } from './support/pages';
import { contents, panelOf } from './support/panel';
import { eventually, useEditor } from './support/workbench';

const ASKED = { messages: [user('Hi')] };
const ANSWERED = { messages: [user('Hi'), assistant('Old.')] };
const SILENCE = { wait: new Promise(() => {}) };
const STOPPED = /Stopped\..*run again to go on/;

describe('what is said about a run', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const each = (names, chat) => Object.fromEntries(names.map((name) => [`${name}.chat.json`, chat]));
    const files = {
      ...SAMPLE_FILES,
      ...each(['stop-editor', 'stop-preview', 'stop-panel', 'again'], ASKED),
      ...each(['finished', 'key-editor', 'key-preview', 'key-panel', 'key-old', 'twice'], ANSWERED),
      'cases.chat.json': {
        messages: [],
        cases: [{ user: 'One' }, { user: 'Two' }],
        variants: [{ name: 'a' }, { name: 'b', temperature: 1 }],
      },
    };
    return { files, settings: settingsFor(server) };
  });
  beforeEach(async () => {
    script.length = 0;
    await editor.runsEnded();
    await editor.command('View: Close All Editors');
    await editor.command('Notifications: Clear All Notifications');
  });
  after(() => server.close());

  const { view, button, composer, turn, idle, saved, open } = panelOf(editor, script);
  const preview = () => editor.webview();
  const has = (name, ...texts) => saved(`${name}.chat.json`, (chat) => assert.deepEqual(contents(chat), texts));
  const allAsked = () => eventually(() => assert.equal(script.length, 0));
  async function openPreview(name) {
    await editor.openFile(name);
    await editor.command('Chatfile: Open Preview');
    await preview().locator('.turn').first().waitFor();
  }

  it('tells of a Stop before the first token in a notification, which carries on', async () => {
    script.push(SILENCE);
    await editor.openFile('stop-editor.chat.json');
    await editor.command('Chatfile: Run');
    await allAsked();
    await editor.command('Chatfile: Stop');
    script.push('Here.');
    await button('Run', editor.notification(STOPPED)).click();
    await has('stop-editor', 'Hi', 'Here.');
  });

  it('tells of it in the preview', async () => {
    script.push(SILENCE);
    await openPreview('stop-preview.chat.json');
    await button('Run', preview()).click();
    await allAsked();
    await button('Stop', preview()).click();
    await preview().getByText(STOPPED).waitFor();
    await editor.notification(STOPPED).waitFor();
    await editor.screenshot('stopped before the first token');
    script.push('Here.');
    await button('Retry', preview()).click();
    await has('stop-preview', 'Hi', 'Here.');
    await editor.notification(STOPPED).waitFor({ state: 'hidden' });
  });

  it("takes a failure's notification away at the next run, and its buttons no longer act", async () => {
    script.push({ status: 400 }, 'Good.', 'Unwanted.');
    await editor.openFile('again.chat.json');
    await editor.command('Chatfile: Run');
    await editor.notification('Scripted error 400').waitFor();
    await editor.command('Chatfile: Run');
    await has('again', 'Hi', 'Good.');
    await editor.notification('Scripted error 400').waitFor({ state: 'hidden' });
    await editor.runsEnded();
    await editor.command('Notifications: Show Notifications');
    await button('Run Again', editor.notification('Scripted error 400')).click();
    await editor.page.locator('.statusbar-item', { hasText: 'out of date' }).waitFor();
    assert.deepEqual(script, ['Unwanted.']);
  });

  it("does not replace a later answer from an old notification's Retry", async () => {
    script.push('Good.', 'Unwanted.');
    await editor.openFile('finished.chat.json');
    await editor.command('Chatfile: Run');
    await editor.notification('already ends on an answer').waitFor();
    await editor.command('Chatfile: Retry Last Answer');
    await has('finished', 'Hi', 'Good.');
    await editor.runsEnded();
    await editor.command('Notifications: Show Notifications');
    await button('Retry', editor.notification('already ends on an answer')).click();
    await editor.notification('already ends on an answer').waitFor({ state: 'hidden' });
    await editor.page.locator('.statusbar-item', { hasText: 'out of date' }).waitFor();
    assert.deepEqual(script, ['Unwanted.']);
  });

  const RETRIES = {
    async editor(name) {
      await editor.openFile(name);
      await editor.command('Chatfile: Retry Last Answer');
      await button('Set API Key', editor.notification('401')).click();
      return () => button('Run', editor.notification('is saved')).click();
    },
    async preview(name) {
      await openPreview(name);
      await button('Retry Last Answer', preview()).click();
      await button('Set API Key', preview()).click();
      return async () => {
        await preview().getByText('have changed since the last run failed').waitFor();
        await button('Retry', preview()).click();
      };
    },
    async panel(name) {
      await open(name);
      await button('Retry from Here').click();
      await button('Set API Key').click();
      return async () => {
        await view().getByText('have changed since the last run failed').waitFor();
        await editor.screenshot('failure after its key is set');
        await editor.command('Chatfile: Run');
      };
    },
  };
  for (const [place, failRetry] of Object.entries(RETRIES)) {
    it(`carries on a retry from the ${place} once a refused key is replaced`, async () => {
      script.push({ status: 401 }, 'New.');
      const goOn = await failRetry(`key-${place}.chat.json`);
      await editor.answer('API key for scripted', `sk-${place}`);
      await goOn();
      await has(`key-${place}`, 'Hi', 'New.');
      assert.equal(server.requests.at(-1).headers.authorization, `Bearer sk-${place}`);
    });
  }

  it('does not carry on a later retry from the notification of a saved key', async () => {
    script.push({ status: 401 }, 'Good.', SILENCE, 'Unwanted.');
    await RETRIES.editor('key-old.chat.json');
    await editor.answer('API key for scripted', 'sk-old');
    await editor.notification('is saved').waitFor();
    await editor.command('Chatfile: Run');
    await has('key-old', 'Hi', 'Good.');
    await editor.runsEnded();
    await editor.command('Chatfile: Retry Last Answer');
    await eventually(() => assert.equal(script.length, 1));
    await editor.command('Chatfile: Stop');
    await editor.runsEnded();
    await editor.command('Notifications: Show Notifications');
    await button('Run', editor.notification('is saved')).click();
    await editor.page.locator('.statusbar-item', { hasText: 'out of date' }).waitFor();
    assert.deepEqual(script, ['Unwanted.']);
  });

  it('tells of a Stop before the first token in the panel', async () => {
    script.push(SILENCE);
    await open('stop-panel.chat.json');
    await button('Run').click();
    await allAsked();
    await button('Stop').click();
    await view().getByText(STOPPED).waitFor();
    script.push('Here.');
    await button('Retry').click();
    await has('stop-panel', 'Hi', 'Here.');
  });

  it('sends once for a double Enter, and says nothing of it', async () => {
    await open('twice.chat.json');
    script.push('Once.', 'Twice.');
    await composer().fill('Again');
    await editor.page.keyboard.press('Enter');
    await editor.page.keyboard.press('Enter');
    await turn('Once.').waitFor();
    await idle();
    await has('twice', 'Hi', 'Old.', 'Again', 'Once.');
    assert.equal(await view().locator('.notice').count(), 0);
    assert.equal(await editor.notification('running already').count(), 0);
  });

  it('does not show a stopped comparison as complete', async () => {
    script.push('First.', SILENCE, SILENCE, SILENCE);
    await editor.openFile('cases.chat.json');
    await editor.command('Chatfile: Compare Variants');
    await button('Run Live', preview()).click();
    await preview().getByText('First.').waitFor();
    await button('Stop', preview()).click();
    await preview().getByText('Stopped early, with 3 not run').waitFor();
  });

  it('reads a dangling citation out as one', async () => {
    await openPreview('sample.chat.json');
    const label = await preview().locator('.citation-number.dangling').getAttribute('aria-label');
    assert.equal(label, 'Dangling: this citation points at nothing.');
  });

  it('offers a model, and no command line, when the question of an example is edited', async () => {
    await editor.command('Chatfile: Open Example');
    await editor.pick('payments');
    await preview().locator('.turn.user').waitFor();
    await editor.command('Chatfile: Open Chat');
    await button('Edit', view().locator('.turn.user')).click();
    await view().locator('.form textarea').fill('What about T1002?');
    await button('Save and Resend').click();
    const failure = view().getByRole('alert');
    await button('Select Endpoint', failure).waitFor();
    assert.match(await failure.innerText(), /^This example replays/);
    await editor.command('Chatfile: Run');
    await button('Use the Embedded Model', editor.notification('This example replays')).waitFor();
    assert.doesNotMatch(await editor.notification('This example replays').innerText(), /--record/);
  });
});
