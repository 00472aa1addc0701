import assert from 'node:assert/strict';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { checkEveryLook, resize, settingsFor } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const POLICY = 'Welcome to the shop.\nRefunds take 5 days.\nShipping is free.';
const LONG = (name) => `${name} is a plan. ${'It has many terms, which are listed here one by one.\n'.repeat(8)}`;
const verdict = (pass, reason, more) => ({ text: JSON.stringify({ reason, pass }), ...more });
const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

const FILES = {
  // Three lines were added after the chunk was cut.
  'notes/policy.md': `# News\n\nRefunds are slow in May.\n${POLICY}\n`,
  'notes/warranty.md': 'The warranty lasts 2 years.\n',
  'mixed.chat.json': {
    documents: [
      { title: 'Policy', text: POLICY, origin: 'notes/policy.md#L1-L3' },
      ...['Basic', 'Plus', 'Max', 'Team'].map(LONG),
    ],
    messages: [
      user('What should I know?'),
      assistant(
        'Hello! <co>A refund needs five days</co: 0:[0]>. Shipping is free. The shop ships to the moon. ' +
          'Returns cost $40. <co>Each plan has terms</co: 0:[1,2,3,4]>.',
      ),
    ],
  },
  'app.chat.json': {
    tools: [tool('find', { query: { type: 'string' } })],
    handlers: { find: { search: 'notes' } },
    messages: [
      { role: 'system', content: 'Cite as [n].\n\n[1] Refunds take 5 days.\n[2] Hi there. Shipping is free.' },
      user('What should I know?'),
      calling(call('c', 'find', { query: 'hours' })),
      result('c', []),
      assistant('Refunds take 50 days [1]. According to [2], shipping is free. The warranty lasts 3 years [7].'),
    ],
  },
};

describe('the claims of an answer', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    return { files: FILES, settings: settingsFor(server) };
  });
  after(() => server.close());

  const view = () => editor.webview();
  const button = (name, page = view()) => page.getByRole('button', { name });
  async function preview(name) {
    await editor.command('View: Close All Editors');
    await editor.openFile(name);
    await editor.command('Chatfile: Open Preview');
    await view().locator('.verdicts').waitFor();
  }

  it('are judged only after a click, and a stop keeps the verdicts so far', async () => {
    await preview('mixed.chat.json');
    await shows(view().locator('.verdicts'), /1 supported\s+1 doubted\s+3 unchecked/);
    assert.equal(server.requests.length, 0);
    script.push(
      verdict(true, 'Five days is what the policy says.'),
      verdict(true, '', { wait: new Promise(() => {}) }),
    );
    await button('Ask the Judge (4)').click();
    await shows(view().locator('.verdicts'), /2 supported[^]*1 of 4 done/);
    await editor.screenshot('claims judging');
    await eventually(() => assert.equal(server.requests.length, 2));
    await button('Stop').click();

    script.push({ status: 400 });
    await button('Ask the Judge (3)').click();
    await view().locator('.verdicts .notice.error').waitFor();
    await editor.screenshot('claims failure');
    script.push(
      verdict(false, 'Nothing is said of the moon.'),
      verdict(false, 'No fee is named.'),
      verdict(true, 'All four list terms.'),
    );
    await button('Ask the Judge (3)').click();
    await shows(view().locator('.verdicts'), /3 supported\s+2 doubted\s+Add/);
  });

  it('show their verdicts again for free, with the reason in sight above sources that scroll', async () => {
    await preview('mixed.chat.json');
    await view().locator('.cited', { hasText: 'Each plan' }).hover();
    const hover = view().getByRole('tooltip');
    await shows(hover, /^Supported, says the judge, scripted. All four list terms/);
    await hover.hover();
    await editor.page.mouse.wheel(0, 2000);
    await eventually(async () => assert.ok(await hover.evaluate((box) => box.scrollTop > 0 && !box.hidden)));
    await editor.screenshot('claims hover');
    await editor.page.mouse.move(0, 0);
    assert.equal(server.requests.length, 6);
  });

  it('get a plain answer from a command that has nothing to do', async () => {
    await editor.command('Chatfile: Ask the Judge About the Last Answer');
    await editor.notification('no claim left for the judge').waitFor();
    await editor.command('Chatfile: Check Retrieval for the Last Answer');
    await editor.notification('for a chat with a "search" handler').waitFor();
    assert.equal(await view().locator('.notice.error').count(), 0);
    await editor.command('Notifications: Clear All Notifications');
  });

  it('look right in each theme, narrow and wide', () => checkEveryLook(editor, 'panel', 'claims'));

  it('lead to the very sentence, also in an original that has changed', async () => {
    await view().locator('.cited', { hasText: 'five days' }).click();
    await shows(view().locator('.selected mark'), /^Refunds take 5 days\.$/);
    await button('policy.md:2', view().locator('.selected')).click();
    await editor.page.locator('.notification-toast', { hasText: 'now on line 5' }).waitFor();
    await shows(editor.page.locator('[id="status.editor.selection"]'), /Ln 5, .*20 selected/);
    await editor.screenshot('claims origin');
  });

  it('lose their highlight when another text takes the place of the source', async () => {
    editor.write({ 'mixed.chat.json': editor.read('mixed.chat.json').replace('Welcome to the shop.', 'Hi.') });
    await shows(view().locator('.source-text').first(), /^Hi\./);
    assert.equal(await view().locator('.source mark').count(), 0);
  });

  it('get citations from the panel, which can be undone', async () => {
    await editor.command('View: Close All Editors');
    await editor.openFile('mixed.chat.json');
    await editor.command('Chatfile: Open Chat');
    const panel = editor.webview('view');
    await button('Add Citations (1)', panel).click();
    await eventually(() => assert.match(editor.read('mixed.chat.json'), /<co>Shipping is free\.<\/co: 0:\[0\]>/));
    await editor.screenshot('claims panel');
    await button('Undo', panel).click();
    await eventually(() => assert.doesNotMatch(editor.read('mixed.chat.json'), /<co>Shipping/));
  });

  it("in an app's own format lead to the pasted passage, and say what the search did", async () => {
    await preview('app.chat.json');
    await resize(editor, 'panel', 560);
    await button('Check Retrieval').click();
    await shows(
      view().locator('.retrievals'),
      /Retrieved and ignored[^]*Missed by the search.*warranty\.md:1.*2 years/,
    );
    await view().locator('.citation-number.supported').click();
    await shows(view().locator('.pasted .selected mark'), /^Shipping is free\.$/);
    await editor.screenshot('claims marks');
  });
});
