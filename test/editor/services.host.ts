import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { setValue } from '../../src/json/edit';
import { chatFileOf } from '../../src/vscode/chat-document';
import { editChat } from '../../src/vscode/edit';
import { reveal } from '../../src/vscode/reveal';
import { closeEditors, openChat, replaceText } from './support/host';

describe('shared services', () => {
  afterEach(closeEditors);
  const setModel = ({ json }) => setValue(json, ['model'], 'new');

  it('parses each version once', async () => {
    const document = await openChat('{"model": "a", "messages": []}');
    assert.equal(document.languageId, 'chat-json');
    assert.equal(chatFileOf(document), chatFileOf(document));
    await replaceText(document, '"a"', '"b"');
    assert.equal(chatFileOf(document).chat.model, 'b');
  });

  it('works an edit out again when typing overtakes it', async () => {
    const document = await openChat('{"model": "old"}');
    await Promise.all([replaceText(document, '{', '/* typed */ {'), editChat(document, setModel)]);
    assert.equal(document.getText(), '/* typed */ {"model": "new"}');
  });

  it('leaves text that is not JSON alone', async () => {
    const document = await openChat('{"model": "old');
    assert.equal(await editChat(document, setModel), false);
    assert.equal(document.getText(), '{"model": "old');
  });

  it('reveals a value of a hidden document', async () => {
    const document = await openChat('\uFEFF{\r\n"documents": ["一", "二"]\r\n}', { show: false });
    await reveal(document, ['documents', 1]);
    assert.equal(document.getText(vscode.window.activeTextEditor.selection), '"二"');
  });
});
