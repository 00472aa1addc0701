import assert from 'node:assert/strict';
import { eventually, useEditor } from './support/workbench';

const CHAT = `{
  "endpoint": "mistral",
  "messages": [
    { "role": "user", "content": "Weather in Oslo?" },
    { "role": "assistant", "tool_calls": [{ "id": "call_1", "function": { "name": "get-sky", "arguments": "{}" } }] },
    { "role": "tool", "tool_call_id": "call_1", "content": "Rain, 12 degrees" },
    { "role": "assistant", "content": "It is <co>12 degrees</co: 0:[0]>.", "meta": {} }
  ],
  "tools": [
    {
      "type": "function",
      "function": {
        "name": "get-sky",
        "description": "The sky now.",
        "parameters": { "type": "dict", "properties": { "days": { "type": "array" } } }
      }
    }
  ]
}
`;

const REQUEST = `{
  "model": "claude-haiku-4-5",
  "max_tokens": 1024,
  "messages": [
    { "role": "user", "content": "Weather in Oslo?" },
    { "role": "assistant", "content": [{ "type": "tool_use", "id": "toolu_1", "name": "sky", "input": {} }] },
    { "role": "user", "content": "Go on." }
  ]
}
`;

describe('checking, in the installed extension', () => {
  const editor = useEditor({ files: { 'a.chat.json': CHAT, 'request.chat.json': REQUEST } });
  const token = (text) => editor.page.locator('.view-line span span', { hasText: text }).last();

  it("lists problems, each with a link to its rule's page", async () => {
    await editor.openFile('a.chat.json');
    await editor.command('Problems: Focus on Problems View');
    const messages = editor.page.locator('.markers-panel .marker-message');
    await eventually(async () => assert.equal(await messages.count(), 2));
    await editor.screenshot('problems');
    await editor.page.locator('.markers-panel a', { hasText: 'type-name' }).click();
    await editor.page.locator('.view-line', { hasText: /The.types.are/ }).waitFor();
  });

  it('shows the source of a citation on hover', async () => {
    await editor.openFile('a.chat.json');
    await eventually(async () => {
      await token('Oslo').hover();
      await token('<co>').hover();
      await editor.page.locator('.monaco-hover', { hasText: /Rain,.12.degrees/ }).waitFor({ timeout: 3000 });
    });
    await editor.screenshot('citation hover');
  });

  it('shows the file against every provider', async () => {
    await editor.command('Chatfile: Check Against Every Provider');
    await editor.page.locator('.quick-input-list', { hasText: 'invalid-tool-name' }).waitFor();
    await editor.screenshot('every provider');
    await editor.pick('invalid-tool-name');
    await editor.page.locator('.statusbar', { hasText: 'Ln 13' }).waitFor();
  });

  it('completes an argument inside a JSON string', async () => {
    await editor.command('Go to Line/Column...');
    const column = CHAT.split('\n')[4].indexOf('{}') + 2;
    await editor.page.locator('.quick-input-box input').fill(`:5:${column}`);
    await editor.pick(`${column}`);
    await editor.focusText();
    await editor.page.keyboard.type('da');
    await editor.page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'days' }).waitFor();
    await editor.screenshot('completion');
    await editor.page.keyboard.press('Enter');
    await editor.command('File: Save');
    await eventually(() => assert.ok(editor.read('a.chat.json').includes('"{\\"days\\": }"')));
  });

  it("checks a provider's own request in place, and fixes it there", async () => {
    await editor.openFile('request.chat.json');
    await editor.command('Problems: Focus on Problems View');
    await editor.page.locator('.markers-panel .marker-message', { hasText: 'has no result' }).click();
    await editor.focusText();
    await editor.page.locator('.statusbar', { hasText: 'Ln 6' }).waitFor();
    await editor.command('Quick Fix...');
    await editor.page.locator('.action-widget', { hasText: 'Add a result' }).waitFor();
    await editor.screenshot('native request');
    await editor.page.keyboard.press('Enter');
    await eventually(async () => {
      await editor.command('File: Save');
      assert.equal(JSON.parse(editor.read('request.chat.json')).messages[2].content[0].tool_use_id, 'toolu_1');
    });
  });
});
