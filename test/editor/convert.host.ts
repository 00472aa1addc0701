import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { assistant, tool, user } from '../support/chat';
import { closeEditors, eventually, openChat, openFiles, until } from './support/host';

const run = vscode.commands.executeCommand;
const { clipboard } = vscode.env;
const active = () => vscode.window.activeTextEditor.document;
const record = (value) => JSON.stringify({ conversations: [{ from: 'human', value }] });

describe('convert', () => {
  afterEach(closeEditors);

  it('imports the selection as a new chat, and leaves the source alone', async () => {
    const source = await openFiles({ 'a.py': "messages = []\nmessages = [{'role': 'user', 'content': 'Hi'}]\n" });
    vscode.window.activeTextEditor.selection = new vscode.Selection(1, 0, 2, 0);
    await run('chatfile.importSelection');
    assert.deepEqual([active().languageId, JSON.parse(active().getText())], ['chat-json', { messages: [user('Hi')] }]);
    assert.equal(source.isDirty, false);
  });

  it("imports a file's record", async () => {
    const set = await openFiles({ 'set.jsonl': `${record('a')}\n${record('b')}\n` }, { show: false });
    await run('chatfile.importFile', set.uri, 2);
    assert.deepEqual(JSON.parse(active().getText()), { messages: [user('b')] });
  });

  it('adds a response on the clipboard to the chat, with its citations', async () => {
    const chat = await openChat({ messages: [user('?')], documents: ['Rain.', 'Green.'] });
    const citations = [{ start: 0, end: 5, text: 'Green', sources: [{ id: 'doc:1' }] }];
    await clipboard.writeText(
      JSON.stringify({
        message: assistant([{ type: 'text', text: 'Green.' }], { citations }),
        finish_reason: 'COMPLETE',
      }),
    );
    await run('chatfile.importClipboard');
    assert.equal(JSON.parse(chat.getText()).messages[1].content, '<co>Green</co: 0:[1]>.');
  });

  it('copies a program with its table', async () => {
    const value = {
      endpoint: 'cohere',
      messages: [user('?')],
      tools: [tool('f')],
      handlers: { f: { table: 't.csv' } },
    };
    const chat = await openFiles({ 'a.chat.json': value, 't.csv': 'id,status\n007,Paid\n' });
    await run('chatfile.copyAs', chat.uri, 'python');
    assert.match(await clipboard.readText(), /"CO_API_KEY"[^]*\["007", "Paid"\]/);
  });

  for (const content of [record('Hi'), "messages = [{'role': 'user', 'content': 'Hi'}]"]) {
    it(`offers to convert a chat file that holds ${content}`, async () => {
      const chat = await openChat(content);
      const { range } = await until(() =>
        vscode.languages.getDiagnostics(chat.uri).find(({ source }) => source === 'chatfile'),
      );
      const fix = await until(async () => {
        const actions = await run('vscode.executeCodeActionProvider', chat.uri, range);
        return actions.find(({ title }) => title === 'Convert to a Chat File');
      });
      await vscode.workspace.applyEdit(fix.edit);
      assert.deepEqual(JSON.parse(chat.getText()), { messages: [user('Hi')] });
      await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(chat.uri), []));
    });
  }
});
