import assert from 'node:assert/strict';
import { eventually, useEditor } from './support/workbench';

const CHAT = `{
  // "role": "user", in a comment
  "messages": [
    { "role": "system", "content": "plain" },
    { "role": "user", "content": "Say \\"role\\": \\"tool\\"" },
    { "content": "It is <co>cited</co: 0:[1,2]>.", "role": "assistant" },
    { "role": "tool", "content": 12 },
  ]
}`;

describe('the chat-json grammar', () => {
  const editor = useEditor({ files: { 'a.chat.json': CHAT } });
  const token = (text) => editor.page.locator('.view-line span span', { hasText: text }).last();
  const colourOf = (text) => token(text).evaluate((span) => getComputedStyle(span).color);

  for (const theme of ['light', 'high-contrast', 'dark']) {
    it(`colours roles and citation tags apart from text in ${theme}`, async () => {
      await editor.openFile('a.chat.json');
      await editor.setTheme(theme);
      await eventually(async () => {
        const roles = await Promise.all([/^"system"$/, /^"user"$/, /^"assistant"$/, /^"tool"$/, /plain/].map(colourOf));
        assert.equal(new Set(roles).size, 5);
        assert.notEqual(await colourOf('<co>'), await colourOf('cited'));
        assert.equal(await colourOf('cited'), await colourOf('plain'));
      });
      await editor.screenshot(`grammar ${theme}`);
    });
  }

  it('still colours them after a reload', async () => {
    await editor.reload();
    await token(/^<co>$/).waitFor();
  });
});
