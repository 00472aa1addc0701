import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { closeEditors, openChat, openFiles, services } from '../../test/editor/support/host';
import { paymentCases, paymentChat } from '../../test/support/payment-chat';
import { longChat } from '../long-chat';
import { report, time } from '../measure';
import { proseMaker } from '../prose';

const run = vscode.commands.executeCommand;
const { English, several } = proseMaker(11);
const messagesIn = (document: vscode.TextDocument): unknown[] => JSON.parse(document.getText()).messages;

/** The pause is watched for a while longer, since diagnostics take the result in after the command has ended. */
async function measure(what: string, command: string, ...args: unknown[]): Promise<void> {
  await sleep(2000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  report(what, await time(() => run(command, ...args), 1), 'ms');
  await sleep(1000);
  delay.disable();
  report(`${what}: longest pause of the extension host`, delay.max / 1e6, 'ms', { atMost: 100 });
}

describe('commands', function () {
  this.timeout(300_000);
  afterEach(closeEditors);

  for (const count of [10, 1000]) {
    it(`replays ${count} cases`, async () => {
      const chat = await openChat({ ...paymentChat, messages: [], cases: paymentCases(count) });
      const cli = path.join((await services()).context.extensionPath, 'dist/cli/main.js');
      const baseUrl = vscode.workspace.getConfiguration().get('chatfile.endpoints')!['scripted'].baseUrl;
      await promisify(execFile)(process.execPath, [cli, 'test', chat.uri.fsPath, '--record', '--base-url', baseUrl]);
      await measure(`Replay ${count} cases in the Testing view`, 'testing.runCurrentFile');
    });
  }

  for (const count of [20, 5000]) {
    it(`imports and copies ${count} messages`, async () => {
      const snippet = `messages = ${JSON.stringify(JSON.parse(longChat(count)).messages)}`;
      const source = await openFiles({ 'snippet.py': snippet }, { show: false });
      await measure(`Import ${count} messages from Python`, 'chatfile.importFile', source.uri);
      assert.equal(messagesIn(vscode.window.activeTextEditor!.document).length, count);
      await closeEditors();

      const chat = await openChat({ ...JSON.parse(longChat(count)), endpoint: 'scripted' });
      await measure(`Copy ${count} messages as Python`, 'chatfile.copyAs', chat.uri, 'python');
      assert.match(await vscode.env.clipboard.readText(), /def run_tool/);
    });
  }

  for (const count of [2, 200]) {
    it(`adds ${count} files`, async () => {
      const page = (i: number) => [`docs/${i}.md`, `# Page ${i}\n\n${several(50, English, '\n\n')}`];
      const pages = Object.fromEntries(Array.from({ length: count }, (_, i) => page(i)));
      const chat = await openFiles({ 'a.chat.json': paymentChat, ...pages });
      await measure(`Add ${count} files as documents`, 'chatfile.addToChat', vscode.Uri.joinPath(chat.uri, '../docs'));
      assert.ok(JSON.parse(chat.getText()).documents.length >= count);
    });
  }
});
