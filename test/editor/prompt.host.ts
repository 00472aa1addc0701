import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { modelFiles } from '../support/models';
import { closeEditors, configure, eventually, openFiles, replaceText, services } from './support/host';

const hintsOf = async (document) => {
  const whole = new vscode.Range(0, 0, document.lineCount, 0);
  const hints = await vscode.commands.executeCommand('vscode.executeInlayHintProvider', document.uri, whole);
  return hints.map(({ label }) => label);
};
const copied = async (document) => {
  await vscode.commands.executeCommand('chatfile.copyPrompt', document.uri);
  return vscode.env.clipboard.readText();
};

describe('prompts', () => {
  afterEach(closeEditors);

  it('counts each message with the real tokenizer, and follows typing', async () => {
    const document = await openFiles({ 'a.chat.json': { template: 'm', messages: [user('Hi')] }, ...modelFiles('m/') });
    await eventually(async () => assert.deepEqual(await hintsOf(document), ['6 tokens']));
    await replaceText(document, 'Hi', 'Hi Hi');
    await eventually(async () => assert.deepEqual(await hintsOf(document), ['8 tokens']));
  });

  it('estimates each message, tool and document of a chat that has no template', async () => {
    const document = await openFiles({
      'a.chat.json': { messages: [user('Hi')], tools: [tool('f')], documents: ['Open at 9.'] },
    });
    await eventually(async () => assert.match((await hintsOf(document)).join(), /^(?:~\d+ tokens?,?){3}$/));
  });

  it("follows a template's edits before they are saved", async () => {
    const files = {
      'a.chat.json': { template: 't.jinja', messages: [user('Hi')] },
      't.jinja': 'A {{ messages[0].content }}',
    };
    const document = await openFiles(files);
    assert.equal(await copied(document), 'A Hi');
    const template = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(document.uri, '..', 't.jinja'));
    await vscode.window.showTextDocument(template, vscode.ViewColumn.Two);
    await replaceText(template, 'A', 'B');
    await eventually(async () => assert.equal(await copied(document), 'B Hi'));
  });

  it('runs a chat on a raw endpoint with the template that it names', async () => {
    const server = await startModelServer(['Hello.']);
    await configure({ 'chatfile.endpoints': { raw: { type: 'vllm-raw', baseUrl: server.baseUrl } } });
    try {
      const chat = { endpoint: 'raw', template: 't.jinja', messages: [user('Hi')] };
      const document = await openFiles({ 'a.chat.json': chat, 't.jinja': 'Q: {{ messages[0].content }}' });
      await (await services()).runs.start(document);
      assert.equal(server.requests[0].body.prompt, 'Q: Hi');
      assert.match(document.getText(), /Hello\./);
    } finally {
      await configure({ 'chatfile.endpoints': undefined });
      await server.close();
    }
  });
});
