import assert from 'node:assert/strict';
import { execa } from 'execa';
import { assistant, call, calling, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { resize } from './support/pages';
import { eventually, useEditor } from './support/workbench';

describe('where a request goes, and what it holds', () => {
  const script = [];
  let server, gone;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift(), { models: ['small', 'large'] });
    gone = await startModelServer([]);
    await gone.close();
    const { baseUrl } = server;
    const local = { type: 'vllm', baseUrl, model: 'small' };
    const endpoints = { local, raw: { ...local, type: 'vllm-raw' }, down: { type: 'vllm', baseUrl: gone.baseUrl } };
    const files = {
      'add.chat.json': { messages: [user('Hi')] },
      'model.chat.json': { endpoint: 'local', model: 'precious', messages: [user('Hi')] },
      'pending.chat.json': {
        endpoint: 'local',
        tools: [tool('stock')],
        handlers: { stock: { mock: [{ result: 'twelve left' }] } },
        messages: [user('Any tea?'), calling(call('c1', 'stock', {}))],
      },
      'raw.chat.json': { endpoint: 'raw', template: 'own.jinja', messages: [user('Hi')] },
      'own.jinja': 'first {{ messages[0].content }}',
      'retry.chat.json': {
        endpoint: 'local',
        messages: [user('One'), assistant('Uno'), user('Two'), assistant('Dos')],
      },
      'titles.chat.json': { documents: [{ title: 'Handbook › Leave', text: 'It’s 28\u200b days.' }], messages: [] },
    };
    return { files, settings: { 'chatfile.endpoints': endpoints } };
  });
  beforeEach(async () => {
    script.length = 0;
    await editor.runsEnded();
    await editor.command('View: Close All Editors');
    await editor.command('Notifications: Clear All Notifications');
  });
  after(() => server.close());

  const input = () => editor.page.locator('.quick-input-box input');
  const row = (text) => editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text });
  const body = (text) => editor.webview().locator('.request-body', { hasText: text });
  async function showTab(name, tab) {
    await editor.openFile(name);
    await editor.command('Chatfile: Open Preview');
    await editor.webview().getByRole('tab', { name: tab }).click();
  }

  it('adds an endpoint by its whole address, with a key although its models are public', async () => {
    await editor.openFile('add.chat.json');
    await editor.command('Chatfile: Select Endpoint and Model');
    await editor.page.getByText('Endpoint for add.chat.json').waitFor();
    await input().fill('Add an');
    await editor.pick('Add an Endpoint');
    await editor.pick('openai-compatible');
    await editor.answer('Its base URL', `${server.baseUrl}/chat/completions`);
    await editor.answer('A name', 'my-gateway');
    await editor.answer('API key for my-gateway', 'sk-stored');
    await row('Set API Key').waitFor();
    await editor.pick('large');
    await eventually(() => assert.match(editor.read('add.chat.json'), /large/));
    script.push({ status: 400 });
    await editor.command('Chatfile: Run');
    await editor.notification('Scripted error').waitFor();
    const { url, headers } = server.requests.at(-1);
    assert.deepEqual([url, headers.authorization], ['/v1/chat/completions', 'Bearer sk-stored']);
  });

  for (const [format, program] of Object.entries({ curl: 'sh', Python: 'python3' })) {
    it(`copies that endpoint as ${format}, which sends the key from a variable`, async () => {
      await editor.openFile('add.chat.json');
      await editor.command('Chatfile: Copy As…');
      await editor.pick(format);
      await editor.notification('set CHATFILE_KEY_MY_GATEWAY').waitFor();
      const copied = await editor.clipboard();
      assert.doesNotMatch(copied, /sk-stored/);
      script.push('Hello.');
      const env = { CHATFILE_KEY_MY_GATEWAY: `sk-${format}`, no_proxy: '*' };
      await execa(program, [], { input: copied, env });
      assert.equal(server.requests.at(-1).headers.authorization, `Bearer sk-${format}`);
    });
  }

  it("keeps the file's model when Enter is pressed on a failure to list models", async () => {
    const before = editor.read('model.chat.json');
    await editor.openFile('model.chat.json');
    await editor.command('Chatfile: Select Endpoint and Model');
    await editor.pick('down');
    await row('Try Again').waitFor();
    await editor.screenshot('models not listed');
    await input().fill('Try');
    await input().fill('');
    await input().press('Enter');
    await row('Try Again').waitFor();
    await input().fill('typed');
    await row('Use "typed"').waitFor();
    assert.equal(editor.read('model.chat.json'), before);
    await input().press('Enter');
    await eventually(() => assert.equal(JSON.parse(editor.read('model.chat.json')).model, 'typed'));
  });

  it('shows no body while a call is pending, and then the one that is sent', async () => {
    await showTab('pending.chat.json', 'Request');
    await editor.webview().getByText('Step answers the pending calls (stock)').waitFor();
    await editor.screenshot('request with a pending call');
    await editor.webview().getByRole('button', { name: 'Step' }).click();
    await body('twelve left').waitFor();
    await editor.webview().getByRole('button', { name: 'Copy the Body' }).click();
    await editor.runsEnded();
    script.push('Yes.');
    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await eventually(() => assert.equal(script.length, 0));
    assert.equal(await editor.clipboard(), server.requests.at(-1).text);
  });

  it('follows the template, on the disk and as it is typed', async () => {
    await showTab('raw.chat.json', 'Request');
    await body('first Hi').waitFor();
    editor.write({ 'own.jinja': 'second {{ messages[0].content }}' });
    await body('second Hi').waitFor();
    await editor.focusText();
    await editor.openFile('own.jinja');
    await editor.page.keyboard.type('typed ');
    await body('typed second Hi').waitFor();
    await editor.saveAll();
  });

  it('keeps every control of the Prompt tab in a narrow column', async () => {
    await showTab('raw.chat.json', 'Prompt');
    const controls = editor.webview().locator('.prompt-bar button');
    await editor.webview().locator('.prompt-text').waitFor();
    await resize(editor, 'panel', 225);
    await editor.screenshot('prompt toolbar narrow', editor.webview().locator('body'));
    const areWhole = await controls.evaluateAll((all) =>
      all.map((one) => one.getBoundingClientRect().right <= innerWidth && one.offsetWidth >= 16),
    );
    assert.deepEqual(areWhole, Array(6).fill(true));
  });

  it('shows the request of a retry that Run would carry on', async () => {
    await showTab('retry.chat.json', 'Request');
    await body('Two').waitFor();
    await editor.command('Chatfile: Open Chat');
    script.push({ status: 400 });
    await editor.webview('view').getByRole('button', { name: 'Retry from Here' }).first().click();
    await editor.dialog().getByRole('button', { name: 'Retry' }).click();
    await editor.webview('view').getByRole('alert').waitFor();
    await editor.webview().getByText('an unfinished retry').waitFor();
    await body('One').waitFor();
    assert.equal(await body('Two').count(), 0);
  });

  it('boxes an invisible character, but not the punctuation of prose and titles', async () => {
    await editor.openFile('titles.chat.json');
    const boxes = editor.page.locator('.editor-instance .unicode-highlight');
    await boxes.first().waitFor();
    assert.equal(await boxes.count(), 1);
  });
});
