import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { inSteps } from '../../src/chat/edit';
import { setValue } from '../../src/json/edit';
import { Analysis } from '../../src/vscode/analysis/analysis';
import { chatFileOf } from '../../src/vscode/chat-document';
import { editAndSave, editChat } from '../../src/vscode/edit';
import { reveal } from '../../src/vscode/reveal';
import { closeEditors, openChat, replaceText, services } from './support/host';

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

  it('asks a thread again when another file changes meanwhile, and gives up when the text does', async () => {
    const document = await openChat('{"model": "a", "messages": []}');
    const analysis = new Analysis(await services());
    /** The answer is how often it was asked. */
    function askDuring(change) {
      let count = 0;
      const question = async () => {
        if (++count === 1) await change();
        return count;
      };
      return analysis.ask(document, question, { api: {} });
    }
    try {
      assert.equal(await askDuring(() => analysis.revise()), 2);
      assert.equal(await askDuring(() => replaceText(document, '"a"', '"b"')), undefined);
    } finally {
      analysis.dispose();
    }
  });

  for (const [what, before, after, expected, timesAsked] of [
    ['moves an edit past typing above it', '{', '/* typed */\n{', '/* typed */\n{"model": "new", "seed": 1}', 1],
    ['keeps an edit before typing below it', '1', '12', '{"model": "new", "seed": 12}', 1],
    ['works an edit out again after typing inside it', 'old', 'older', '{"model": "new", "seed": 1}', 2],
    [
      'makes an edit that typing overtook, though the text is now broken',
      '{',
      'oops {',
      'oops {"model": "new", "seed": 1}',
      1,
    ],
  ]) {
    it(what, async () => {
      const document = await openChat('{"model": "old", "seed": 1}');
      let asked = 0;
      const counted = (file) => ++asked && setModel(file);
      await Promise.all([replaceText(document, before, after), editChat(document, counted)]);
      assert.deepEqual([document.getText(), asked], [expected, timesAsked]);
    });
  }

  for (const model of ['😁', '🈀']) {
    it(`replaces 😀 with ${model}, which shares half of its code units`, async () => {
      const document = await openChat('{"model": "😀"}');
      await editChat(document, (file) => inSteps(file, [({ json }) => setValue(json, ['model'], model)]));
      assert.equal(document.getText(), `{"model": "${model}"}`);
    });
  }

  it('does not save a change over bytes that the editor misread', async () => {
    const bytes = Buffer.from('{"model": "old", "documents": ["Un café"]}', 'latin1');
    const document = await openChat(bytes);
    assert.ok(await editAndSave(document, setModel));
    assert.deepEqual(readFileSync(document.uri.fsPath), bytes);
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
