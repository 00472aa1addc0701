import assert from 'node:assert/strict';
import { assistant, call, calling, result, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { checkEveryLook, checkLooks, pausedAfter, SAMPLE_FILES, settingsFor } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const HOSTILE =
  '<img src="https://a.invalid/x" onerror="document.title=1"> <b>bold</b> [run](command:chatfile.openChat) [js](javascript:void(0)) ![p](https://a.invalid/p.png)';

const ORDERS = Array.from({ length: 300 }, (_, n) => `n${n}`);

const FILLER = `${'Some words. '.repeat(200)}\n\n`.repeat(20);

const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

describe('the preview', () => {
  const script = [];
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(() => script.shift());
    const files = {
      ...SAMPLE_FILES,
      'hostile.chat.json': [user(HOSTILE), calling(call('1', HOSTILE)), result('1', HOSTILE), assistant(HOSTILE)],
      // Large enough to be read on a thread of its own.
      'long.chat.json': Array.from({ length: 2000 }, (_, i) => ({
        name: 'x'.repeat(500),
        ...(i % 2 ? assistant : user)(`Message ${i}.`),
      })),
      'huge.chat.json': {
        messages: [
          user('All orders?'),
          calling(...ORDERS.map((id) => call(id, 'order', { id }))),
          ...ORDERS.map((id) => result(id, `Order ${id}`)),
          assistant(`${'A line.\n\n'.repeat(20_000)}See <co>Order n250</co: 250:[0]>.`),
        ],
      },
      'far.chat.json': [user('Tell me.'), assistant(`${FILLER}A needle.\n\n1998. A year\n\n${FILLER}A pin.`)],
      'grow.chat.json': { documents: ['The shop opens at 9.'], messages: [user('When?')] },
      'run.chat.json': { documents: ['The shop opens at 9.'], messages: [user('When?')] },
    };
    return { files, settings: settingsFor(server) };
  });
  after(() => server.close());

  const view = () => editor.webview();
  const cursor = () => editor.page.locator('[id="status.editor.selection"]').innerText();
  const inSight = (locator) =>
    eventually(async () =>
      assert.ok(
        await locator.evaluate(
          (node) => node.getBoundingClientRect().top >= 0 && node.getBoundingClientRect().top < innerHeight,
        ),
      ),
    );
  async function preview(name) {
    await editor.command('View: Close All Editors');
    await editor.openFile(name);
    await editor.command('Chatfile: Open Preview');
    await view().locator('.turn').first().waitFor();
  }

  it('shows turns, calls with their results, and each citation with its support', async () => {
    await preview('sample.chat.json');
    await shows(view().locator('.call'), /daily_sales[^]*2023-09-29[^]*units: 250/);
    const supports = () =>
      view()
        .locator('.citation-number')
        .evaluateAll((all) => all.map(({ classList }) => classList[1]).join(' '));
    await eventually(async () =>
      assert.equal(await supports(), 'supported supported unmatched supported unknown dangling supported supported'),
    );
    await view().locator('strong > .cited', { hasText: '订单满 99 元' }).waitFor();
    await view().locator('.hljs-keyword', { hasText: 'def' }).waitFor();
  });

  it('shows the source on hover, and on a click opens it here and in the JSON', async () => {
    const cited = view().locator('.cited', { hasText: '30 days' });
    await cited.hover();
    await shows(view().getByRole('tooltip'), /Supported[^]*Returns[^]*An unopened item/);
    await editor.screenshot('preview hover');
    await cited.click();
    await eventually(async () =>
      assert.equal(
        await view().locator('.selected mark').innerText(),
        'An unopened item may be returned within 30 days of delivery.',
      ),
    );
    await inSight(view().locator('.selected mark'));
    // The line of the cited sentence.
    await editor.page.locator('.active-line-number', { hasText: /^6$/ }).waitFor();
    await editor.screenshot('preview source');
  });

  it('leads from a source back to what cites it, and on again with Enter', async () => {
    await view().locator('.selected .citing', { hasText: 'Sealed goods' }).click();
    await view().locator('.citation-number.unknown:focus').waitFor();
    await view().locator('.citation-number').first().press('Enter');
    await shows(view().locator('.source.item:focus mark'), /250/);
  });

  it('looks right and is accessible in each theme, narrow and wide', () => checkEveryLook(editor, 'panel', 'preview'));

  it('marks what Chatfile adds to the request', async () => {
    await view().getByRole('tab', { name: 'Chat' }).press('ArrowRight');
    await view().locator('.request-body mark').first().waitFor();
    const added = (await view().locator('.request-body mark').allInnerTexts()).join('');
    assert.match(added, /<co>/);
    assert.doesNotMatch(added, /How did we do/);
    await editor.screenshot('preview request');
    await checkLooks(view());
    await view().getByRole('tab', { name: 'Chat' }).click();
    assert.equal(server.requests.length, 0);
  });

  it('leads on to the file that a document came from', async () => {
    await view().getByRole('button', { name: 'returns.md:5' }).first().click();
    await editor.page.locator('.tab.active', { hasText: 'returns.md' }).waitFor();
    await eventually(async () => assert.match(await cursor(), /Ln 5,/));
  });

  it('shows HTML, unsafe links and images as text', async () => {
    await preview('hostile.chat.json');
    await shows(view().locator('.turn').last(), /<img src=.*<b>bold<\/b> run js/);
    await eventually(async () =>
      assert.equal(await view().locator('.turn :is(img, b, a:not([href^="https:"]))').count(), 0),
    );
  });

  it('follows scrolling both ways and typing, in a long chat', async () => {
    const { keyboard, mouse } = editor.page;
    await preview('long.chat.json');
    await keyboard.press('Control+End');
    await inSight(view().getByText('Message 1999.'));
    for (const key of ['ArrowUp', 'ArrowUp', 'End', 'ArrowLeft']) await keyboard.press(key);
    await keyboard.type(' typed');
    await view().getByText('Message 1999. typed').waitFor();
    await keyboard.type('\\');
    await view().locator('.banner', { hasText: 'Line 10000' }).waitFor({ state: 'attached' });
    await view().getByText('Message 1999. typed').waitFor();
    await keyboard.press('Backspace');
    await keyboard.press('Control+s');
    await eventually(() => assert.match(editor.read('long.chat.json'), /typed"/));
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await eventually(async () => assert.ok((await view().locator('.turn').count()) < 100));

    await view().locator('.scroller').hover();
    await mouse.wheel(0, -10_000_000);
    await editor.page.locator('.view-line', { hasText: /Message.0\./ }).waitFor();
  });

  it('draws all of a huge turn in the end, and leads between its far parts', async () => {
    await preview('huge.chat.json');
    await eventually(async () => assert.equal(await view().locator('.call .source').count(), ORDERS.length));
    await view().locator('.citing').click();
    await inSight(view().locator('.citation-number:focus'));
    await editor.page.keyboard.press('Enter');
    await inSight(view().locator('.selected mark', { hasText: 'n250' }));
  });

  it('scrolls to what Find finds', async () => {
    await preview('far.chat.json');
    await view().getByText('A needle.').waitFor({ state: 'attached' });
    await view().getByText('A pin.').waitFor({ state: 'attached' });
    const box = editor.page.locator('.simple-find-part.visible').getByRole('textbox');
    await eventually(async () => {
      await view().getByText('Tell me.').click();
      await editor.page.keyboard.press('Control+f');
      await box.waitFor({ timeout: 2000 });
    });
    for (const text of ['A pin.', 'Tell me.', 'A needle.']) {
      await box.fill(text);
      await box.press('Enter');
      await inSight(view().getByText(text));
    }
  });

  it('leaves room for the whole number of a list item', async () => {
    const [room, needed] = await view()
      .locator('.markdown ol')
      .evaluate((list) => {
        const { font, paddingInlineStart } = getComputedStyle(list);
        const pen = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { font });
        return [parseFloat(paddingInlineStart), pen.measureText('1998. ').width];
      });
    await editor.screenshot('preview found');
    assert.ok(room > needed - 1, `${needed} px are needed, and there are ${room}.`);
  });

  it("underlines a citation as it arrives, and keeps the reader's selection when the answer is saved", async () => {
    await preview('grow.chat.json');
    const { reply, resume } = pausedAfter(`Listen.\n\n${'Well.\n\n'.repeat(100)}At <co>9</co: 0:[0]>`, ' sharp.');
    script.push(reply);
    await view().getByRole('button', { name: 'Run', exact: true }).click();
    await view().locator('.partial .cited.unchecked', { hasText: '9' }).waitFor();
    await editor.screenshot('preview arriving');
    const first = view().getByText('Listen.');
    await first.selectText();
    resume();
    await view().locator('.cited.supported').waitFor();
    assert.equal(await first.evaluate(() => getSelection().toString().trim()), 'Listen.');
    await editor.runsEnded();
  });

  it('has a walkthrough from an example to an endpoint', async () => {
    await editor.command('View: Close All Editors');
    await editor.command('Welcome: Open Walkthrough...');
    await editor.pick('Get started with Chatfile');
    await view().getByText('A conversation is a file').waitFor();
    await editor.page.getByText('Connect your own model').click();
    await view().getByText('A server on this machine').waitFor();
    await editor.screenshot('walkthrough');
  });

  it('streams an answer in, with no half tag, and survives a reload', async () => {
    await preview('run.chat.json');
    const { reply, resume } = pausedAfter('It opens at <co>9</co', ': 0:[0]>.');
    script.push(reply);
    await view().getByRole('button', { name: 'Run', exact: true }).click();
    await eventually(async () => assert.equal(await view().locator('.partial .markdown').innerText(), 'It opens at 9'));
    resume();
    await view().locator('.cited.supported').waitFor();
    await eventually(async () => assert.equal(await view().locator('.turn').count(), 2));
    await eventually(() => assert.match(editor.read('run.chat.json'), /<co>9/));
    await editor.runsEnded();
    await editor.reload();
    await view().locator('.cited.supported').waitFor();
  });
});
