import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { CHATML, modelFiles, startHub } from '../support/models';
import { checkEveryLook } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const SALES = {
  model: 'command-a-03-2025',
  messages: [
    user('你能提供 29 September 的销售摘要吗？'),
    { ...calling(call('0', 'sales', { day: '2023-09-29' })), tool_plan: 'I will look up the day.' },
    result('0', { total: 10000 }),
    assistant('The total was <co>10000</co: 0:[0]>.'),
  ],
  tools: [tool('sales', { day: { type: 'string' } })],
};

describe('the Prompt tab', () => {
  let hub, server;
  const cache = mkdtempSync(path.join(tmpdir(), 'chatfile-'));
  const editor = useEditor(async () => {
    hub = await startHub();
    server = await startModelServer(({ url, body }) => {
      if (url === '/props') return { body: { chat_template: CHATML, bos_token: '<s>' } };
      if (url === '/tokenize') return { body: { tokens: [...body.content].map((piece) => ({ id: 7, piece })) } };
      return { body: { prompt: `<|im_start|>user\n${body.messages[0].content} <|im_end|>\n<|im_start|>assistant\n` } };
    });
    const files = {
      'sales.chat.json': SALES,
      'local.chat.json': { template: 'model', messages: [user('Hi there\t<|im_end|>')] },
      'own.chat.json': { template: 'own.jinja', messages: [user('Hi')] },
      'pick.chat.json': { template: 'mistral-v3', messages: [user('Hi')] },
      'hub.chat.json': { template: 'hf:org/gated', messages: [user('Hi')] },
      'served.chat.json': { endpoint: 'local', messages: [user('Hi')] },
      'own.jinja': 'first {{ messages[0].content }}',
      ...modelFiles('model/'),
    };
    const settings = { 'chatfile.endpoints': { local: { type: 'llamacpp', baseUrl: server.baseUrl } } };
    return { files, settings, env: { HF_ENDPOINT: hub.origin, XDG_CACHE_HOME: cache, HF_TOKEN: '' } };
  });
  after(async () => {
    hub.close();
    await server.close();
    rmSync(cache, { recursive: true, force: true });
  });

  const view = () => editor.webview();
  const button = (name) => view().getByRole('button', { name, exact: true });
  const status = () => editor.page.locator('[id$="chatfile.tokens"]');
  const shows = (text) =>
    eventually(async () => assert.equal(await view().locator('.prompt-text').textContent(), text));
  const open = async (name) => {
    await editor.command('View: Close All Editor Groups');
    await editor.openFile(name);
    // The count of the file before it may still be on show, and a click would lead there.
    await editor.command('Chatfile: Show Prompt');
    await view().locator('.prompt-bar').waitFor();
  };

  it('says that its template is a guess, in our own words, and that the count is an estimate', async () => {
    await editor.openFile('sales.chat.json');
    await status().click();
    for (const words of ['a guess', 'own words', 'as written', '(estimate)']) await view().getByText(words).waitFor();
    await button('Load the Model’s Own Template').waitFor();
    assert.match(await status().innerText(), /~\d+ tokens/);
    await editor.page
      .locator('.view-line', { hasText: /~\d+\stokens/ })
      .first()
      .waitFor();
  });

  it('selects the JSON that a click came from, and highlights where the cursor is', async () => {
    await view().locator('.prompt-text .data', { hasText: '2023-09-29' }).click();
    await view().locator('.marked').waitFor();
    await editor.focusText();
    await editor.page.locator('[id="status.editor.selection"]', { hasText: '12 selected' }).waitFor();
    await editor.page.locator('.view-line span span', { hasText: /I\swill\slook/ }).click();
    await eventually(async () =>
      assert.deepEqual(await view().locator('.marked').allTextContents(), ['I will look up the day.']),
    );
    await view().locator('.prompt-text').press('ArrowRight');
    await eventually(async () => assert.deepEqual(await view().locator('.marked').allTextContents(), ['sales']));
    await checkEveryLook(editor, 'panel', 'prompt');
  });

  it("shows white space and the tokenizer's ids, and warns of a control token in the text", async () => {
    await open('local.chat.json');
    await shows('<s><|im_start|>user\nHi there\t<|im_end|><|im_end|>\n<|im_start|>assistant\n');
    await button('Show White Space').click();
    await button('Show Tokens').click();
    await view().locator('.data', { hasText: 'Hi' }).locator('[data-ids="5"]').waitFor({ state: 'attached' });
    await view().locator('.control-in-data').waitFor();
    await eventually(async () => assert.match(await status().innerText(), /^\s*\d+ tokens/));
    await editor.page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
    await editor.screenshot('prompt tokens');
    await button('Show Tokens').click();
  });

  it('follows its template on the disk, and stops one that never ends', async () => {
    await open('own.chat.json');
    await shows('first Hi');
    editor.write({ 'own.jinja': '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}' });
    await view().getByRole('alert').getByText('was stopped').waitFor();
    await editor.screenshot('prompt stopped');
    editor.write({ 'own.jinja': 'second {{ messages[0].content }}' });
    await shows('second Hi');
  });

  it('downloads only after a click, and asks for a token for a gated model', async () => {
    await open('hub.chat.json');
    await button('Load').waitFor();
    assert.deepEqual(hub.requests, []);
    await button('Load').click();
    await editor.notification('is gated').getByRole('button', { name: 'Set Token' }).click();
    await editor.answer('Hugging Face Token', 'hf_right');
    await shows('<s><|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n');
  });

  it('asks a server only after a click: for its template, its tokens and its prompt', async () => {
    await open('served.chat.json');
    await button('Load').waitFor();
    assert.deepEqual(server.requests, []);
    await button('Load').click();
    await view().getByText('as they would be sent to local').waitFor();
    await button('Count with Server').click();
    await view().getByText('55 tokens', { exact: true }).waitFor();
    await button('Verify with Server').click();
    await editor.page.locator('.monaco-diff-editor .char-insert').first().waitFor({ state: 'attached' });
    await editor.screenshot('prompt verify');
  });

  it("offers the model's own template, and names it in the file once it is here", async () => {
    await open('sales.chat.json');
    await button('Load the Model’s Own Template').click();
    await button('hf:CohereLabs/c4ai-command-a-03-2025').waitFor();
    await view()
      .locator('.prompt-text', { hasText: /^<s><\|im_start\|>user\n你能/ })
      .waitFor();
    await editor.saveAll();
    await eventually(() => assert.match(editor.read('sales.chat.json'), /"template": ?"hf:CohereLabs/));
  });

  it('changes the template from the picker: to a built-in one, and to a model on the hub', async () => {
    await open('pick.chat.json');
    await button('mistral-v3').click();
    await editor.pick('mistral-v13');
    await shows('<s>[INST]Hi[/INST]');
    assert.equal(await button('Copy Token Ids').isDisabled(), true);
    await button('mistral-v13').click();
    await editor.pick('Hugging Face model…');
    await editor.answer('Hugging Face Model', 'https://huggingface.co/org/open/tree/main');
    await shows('<s><|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n');
  });

  it('copies the ids', async () => {
    await button('Copy Token Ids').click();
    await eventually(async () => assert.match(await editor.clipboard(), /^\[0, 1, 90, 88, 74, 87, 4, 5, 2,/));
  });
});
