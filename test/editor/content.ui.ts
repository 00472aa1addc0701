import assert from 'node:assert/strict';
import { parse } from 'jsonc-parser';
import { call, calling, result, tool, user } from '../support/chat';
import { startProtectedShop } from '../support/oauth-server';
import { eventually, useEditor } from './support/workbench';

const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const cite = (text, source) => ({ start: 0, end: text.length, text, sources: [source] });

describe('content other than text', () => {
  let shop;
  const editor = useEditor(async () => {
    shop = await startProtectedShop({ signInPage: 'https://login.example/authorize' });
    const answer = {
      role: 'assistant',
      content: 'Oslo gets 763 mm of rain. Refunds take 5 days. Click me.',
      citations: [
        cite('Oslo gets 763 mm of rain.', {
          type: 'web',
          title: 'Oslo',
          url: 'https://met.example/oslo?q=rain',
          text: 'Oslo gets 763 mm of rain.',
        }),
        cite('Refunds take 5 days.', { type: 'file', title: 'terms.pdf', page: 3, text: 'Refunds take 5 days.' }),
        cite('Click me.', { type: 'web', title: 'Trap', url: 'command:workbench.action.closeWindow' }),
      ],
      meta: { hosted_calls: [{ name: 'web_search', arguments: { query: 'Oslo rain' } }] },
    };
    const map = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: DOT } };
    return {
      files: {
        'web.chat.json': { messages: [user('Go.'), calling(call('1', 'map')), result('1', [map]), answer] },
        'shop.chat.json': {
          tools: [tool('whoami')],
          handlers: { whoami: { mcp: { url: shop.url } } },
          messages: [user('Go.'), calling(call('1', 'whoami'))],
        },
      },
    };
  });
  after(() => shop.close());

  const press = (label) => editor.dialog().getByRole('button', { name: label }).click();

  /** The editor asks before it opens an unknown site. The address is copied there, so no page is ever loaded. */
  async function openedBy(click) {
    await click();
    await press('Copy');
    return editor.page.evaluate(() => navigator.clipboard.readText());
  }

  it('shows an image in a result, and opens a web source only at a click on its address', async () => {
    await editor.openFile('web.chat.json');
    await editor.command('Chatfile: Open Preview');
    const view = editor.webview();
    await view.getByText('web_search').waitFor();
    await view.locator('.call img.picture').waitFor();
    await view.locator('.source-link', { hasText: 'terms.pdf, p. 3' }).click();
    await view.locator('.source.selected', { hasText: 'Refunds take 5 days.' }).waitFor();
    await editor.screenshot('content sources');
    const links = view.locator('.source-list [title^="Open "]');
    assert.equal(await links.count(), 1);
    assert.equal(await openedBy(() => links.click()), 'https://met.example/oslo?q=rain');
  });

  it('signs in to an MCP server, and offers to forget the login', async () => {
    await editor.openFile('shop.chat.json');
    await editor.command('Chatfile: Step');
    await press('Allow Once');
    await editor.dialog().getByText('asks you to sign in').waitFor();
    await editor.screenshot('content sign in');
    const { search } = new URL(await openedBy(() => press('Sign In')));
    await fetch(new URL(`/authorize${search}`, shop.url));
    await eventually(() => assert.equal(parse(editor.read('shop.chat.json')).messages[2]?.content, 'You sent ***.'));
    await editor.command('Chatfile: Forget API Key');
    await editor.page.locator('.quick-input-widget').getByText(`MCP · ${shop.url}`).waitFor();
  });
});
