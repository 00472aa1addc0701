import assert from 'node:assert/strict';
import { assistant, call, calling, chatOf, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { pausedAfter } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const LOOKUP = { calls: [{ name: 'lookup', arguments: { id: 'T1' } }] };
const chat = (more) => ({
  endpoint: 'scripted',
  model: 'small',
  messages: [user('Has T1 been paid?')],
  tools: [tool('lookup', { id: { type: 'string' } })],
  ...more,
});
const interrupted = { ...calling(call('c1', 'lookup', { id: 'T1' })), meta: { started: ['c1'] } };

describe('the installed extension, in a workspace of two folders', () => {
  const replies = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => replies.shift(), { models: ['small', 'large'] });
    const scripted = { type: 'vllm', baseUrl: server.baseUrl };
    return {
      roots: ['one', 'two'],
      settings: { 'chatfile.endpoints': { scripted, locked: { ...scripted, apiKeyEnv: 'UNSET_KEY' } } },
      files: {
        'two/paid.chat.json': chat({ handlers: { lookup: { table: 'payments.csv' } } }),
        // Large enough to be read on a thread, whose bundle must be in the package.
        'two/payments.csv': `id,status\n${'T0,Open\n'.repeat(50_000)}T1,Settled\n`,
        'one/asks.chat.json': chat(),
        'one/slow.chat.json': chat(),
        'one/first.chat.json': chat({ messages: [] }),
        'one/done.chat.json': chat({ messages: [user('Hi'), assistant('First.')] }),
        'one/cut.chat.json': chat({
          messages: [user('Hi'), interrupted],
          handlers: { lookup: { mock: [{ result: 1 }] } },
        }),
        'one/bare.chat.json': [user('Hi')],
        'one/locked.chat.json': chat({ endpoint: 'locked' }),
      },
    };
  });
  after(() => server.close());
  beforeEach(async () => {
    replies.length = 0;
    await editor.runsEnded();
    await editor.saveAll();
    await editor.command('View: Close All Editors');
    await editor.command('Notifications: Clear All Notifications');
  });

  const holds = (file, pattern) => eventually(() => assert.match(editor.read(file), pattern));
  const button = (name, within = editor.page) => within.getByRole('button', { name, exact: true });
  const titleButton = (name) => button(name, editor.page.locator('.editor-actions'));
  const lens = (name) => editor.page.locator('.codelens-decoration a', { hasText: name }).first();
  async function run(file, ...script) {
    replies.push(...script);
    await editor.openFile(file);
    await editor.command('Chatfile: Run');
  }

  it('runs a chat, and a click on its citation lands on the source', async () => {
    replies.push(LOOKUP, 'T1 is <co>Settled</co: 0:[0]>.');
    await editor.openFile('paid.chat.json');
    await lens('Preview').click();
    // The text moves aside for the preview.
    await editor.webview().getByText('Has T1 been paid?').waitFor();
    await lens('Run').click();
    await editor
      .webview()
      .getByRole('button', { name: /^Citation 1/ })
      .click();
    await holds('two/paid.chat.json', /"status": "Settled"/);
    await editor.page.locator('.monaco-editor .selected-text').first().waitFor();
    await editor.screenshot('run and citation');
    await editor.focusText();
    await editor.page.keyboard.type('0');
    await editor.page.locator('.tab.dirty').waitFor();
    await editor.saveAll();
    // The cited word was selected, and nothing else of its row.
    const row = new Map(Object.entries({ id: 'T1', status: '0' }));
    await eventually(() => assert.deepEqual(chatOf(editor.read('two/paid.chat.json')).messages[2].content, [row]));
  });

  it('stops from the title bar, and leaves the partial text on screen', async () => {
    await run('slow.chat.json', pausedAfter('Half a thought', ' and more').reply);
    // Only the preview tells that the text has come.
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByText('Half a thought').waitFor();
    await editor.command('View: Close Editors in Other Groups');
    await editor.page.locator('iframe.webview:visible').waitFor({ state: 'hidden' });
    await editor.page.locator('.statusbar-item', { hasText: 'slow.chat.json' }).waitFor();
    await editor.screenshot('running');
    await titleButton('Stop').click();
    await editor.webview().getByText('Half a thought').waitFor();
    await titleButton('Run').waitFor();
    assert.doesNotMatch(editor.read('one/slow.chat.json'), /Half/);
  });

  it('finishes in the first file, question included, after Save As', async () => {
    const { reply, resume } = pausedAfter('Still', ' here');
    await editor.openFile('first.chat.json');
    await editor.page.keyboard.press('ControlOrMeta+a');
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify(chat()));
    await editor.page.keyboard.press('ControlOrMeta+v');
    await editor.page.locator('.tab.active.dirty').waitFor();
    await run('first.chat.json', reply);
    await eventually(() => assert.equal(replies.length, 0));
    await editor.command('File: Save As...');
    const input = editor.page.locator('.quick-input-box input');
    await eventually(async () => assert.match(await input.inputValue(), /first\.chat\.json$/));
    // The dialog writes its folder over whatever is typed while it is still listing.
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'first.chat.json' }).waitFor();
    await editor.answer('Save As', (await input.inputValue()).replace('first', 'second'));
    await editor.page.locator('.tab.active', { hasText: 'second.chat.json' }).waitFor();
    resume();
    await holds('one/first.chat.json', /been paid[^]*Still here/);
  });

  it('asks for the result of a tool that has no handler', async () => {
    await run('asks.chat.json', LOOKUP, 'Thanks.');
    await editor.answer('result of lookup', '{"total": 12345678901234567890}');
    await holds('one/asks.chat.json', /"total": 12345678901234567890[^]*Thanks/);
  });

  it('asks before it repeats an interrupted call', async () => {
    await run('cut.chat.json', 'Done.');
    await editor.dialog().getByText('may have had its effect').waitFor();
    await button('Run It Again').click();
    await holds('one/cut.chat.json', /"content": 1[^]*Done/);
  });

  it('offers Retry on a finished answer, and Undo brings the first one back', async () => {
    await run('done.chat.json', 'Second.');
    await button('Retry', editor.notification('already ends on an answer')).click();
    await holds('one/done.chat.json', /Second/);
    await editor.runsEnded();
    await editor.focusText();
    await editor.page.keyboard.press('ControlOrMeta+z');
    await editor.page.locator('.view-line', { hasText: 'First.' }).waitFor();
    await editor.saveAll();
  });

  it("leads from no endpoint to one of the user's own, and shows a server's words as text", async () => {
    await run('bare.chat.json', { status: 400, body: { message: 'See [this](command:workbench.action.newWindow)' } });
    await button('Select Endpoint', editor.notification('No endpoint is named')).click();
    await editor.page.getByText('Endpoint for bare.chat.json').waitFor();
    await editor.screenshot('endpoint picker');
    await editor.page.locator('.quick-input-box input').fill('Add an');
    await editor.pick('Add an Endpoint');
    await editor.pick('openai-compatible');
    await editor.answer('Its base URL', server.baseUrl);
    await editor.answer('A name', 'mine');
    await editor.answer('API key for mine', '');
    await editor.pick('large');
    await holds('one/bare.chat.json', /"endpoint": "mine",\s+"model": "large"/);
    await editor.command('Chatfile: Run');
    const toast = editor.notification('See [this]');
    await toast.waitFor();
    await lens('mine · large').waitFor();
    await editor.screenshot('refused');
    assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
  });

  it('leads from a missing key to an answer, and forgets the key', async () => {
    await run('locked.chat.json', 'Unlocked.');
    await button('Set API Key', editor.notification('needs an API key')).click();
    await editor.answer('API key for locked', ' sk-typed ');
    await button('Run', editor.notification('is saved')).click();
    await holds('one/locked.chat.json', /Unlocked/);
    assert.equal(server.requests.at(-1).headers.authorization, 'Bearer sk-typed');
    await editor.runsEnded();
    await editor.command('Chatfile: Forget API Key');
    await editor.pick(server.origin);
    await editor.notification('is forgotten').waitFor();
    await editor.command('Chatfile: Retry Last Answer');
    // The editor pops up at most three notifications in any 800 ms, but lists them all.
    await editor.command('Notifications: Show Notifications');
    await editor.notification('needs an API key').waitFor();
  });
});
