import assert from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { closeEditors, openFiles, replaceText } from '../../test/editor/support/host';
import { assistant, call, calling, result, user } from '../../test/support/chat';
import { chatWithTools } from '../check/inputs';
import { median, report, time } from '../measure';

const { tools } = JSON.parse(chatWithTools(128, 0));
const { name } = tools[0].function;
const chatOf = (i: number) => ({
  extends: 'base.chat.json',
  messages: [user(`Question ${i}`), calling(call('call00001', name)), result('call00001', { i }), assistant('Done.')],
});

it('follows edits to a base', async function () {
  this.timeout(300_000);
  const chats = Array.from({ length: 500 }, (_, i) => [`${i}.chat.json`, chatOf(i)]);
  const base = await openFiles({
    'base.chat.json': { messages: [{ role: 'system', content: 'Be brief.' }], tools },
    ...Object.fromEntries(chats),
  });
  const uriOf = (i: number) => vscode.Uri.joinPath(base.uri, '..', `${i}.chat.json`);
  const { document: chat } = await vscode.window.showTextDocument(uriOf(0), { viewColumn: vscode.ViewColumn.Two });
  const isUndeclared = () =>
    vscode.languages.getDiagnostics(chat.uri).some(({ code }) => code.value === 'undeclared-tool');

  /** Renames the called tool in the unsaved base and back, timing each edit until the chat's diagnostics show it. */
  async function type(edits: number): Promise<number> {
    const times = [];
    for (let i = 0; i < edits; i++) {
      const [from, to] = i % 2 ? ['renamed', name] : [name, 'renamed'];
      const start = performance.now();
      await replaceText(base, `"${from}"`, `"${to}"`);
      // Waiting for the change event would add the editor's own delay of 50 ms.
      while (isUndeclared() !== (i % 2 === 0)) await sleep(1);
      times.push(performance.now() - start);
      await sleep(500);
    }
    return median(times);
  }

  await sleep(4000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  report('Edit to a base of 128 tools until an open chat shows it, among 500', await type(20), 'ms', { atMost: 100 });
  for (let i = 1; i < 20; i++) await vscode.workspace.openTextDocument(uriOf(i));
  await sleep(2000);
  report('The same with 20 of them open', await type(10), 'ms', { atMost: 100 });
  const position = chat.positionAt(chat.getText().indexOf(name));
  const rename = async () => {
    const edit = await vscode.commands.executeCommand('vscode.executeDocumentRenameProvider', chat.uri, position, 'x');
    assert.equal(edit.size, 501);
  };
  report('Working out the rename of a tool in all 501 files', await time(rename, 3), 'ms');
  delay.disable();
  report('Longest pause of the extension host meanwhile', delay.max / 1e6, 'ms', { atMost: 100 });
  await closeEditors();
});
