import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { closeEditors, openChat, replaceText } from '../../test/editor/support/host';
import { median, report } from '../measure';
import { chatText } from './chat-text';

async function pausePerKeystroke(document: vscode.TextDocument): Promise<number> {
  await sleep(4000);
  const pauses = [];
  for (let i = 0; i < 5; i++) {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await replaceText(document, 'Where is', 'Where is!');
    await sleep(1500);
    delay.disable();
    pauses.push(delay.max / 1e6);
  }
  return median(pauses);
}

it('types in a large file', async () => {
  const document = await openChat(chatText(20_000));
  const what = `Keystroke in ${(document.getText().length / 1e6).toFixed(1)} MB: longest pause of the extension host`;
  report(`${what}, with no page open`, await pausePerKeystroke(document), 'ms');
  await vscode.commands.executeCommand('chatfile.openPreview');
  await vscode.commands.executeCommand('chatfile.openChat');
  report(`${what}, with preview and panel`, await pausePerKeystroke(document), 'ms', { atMost: 50 });
  await closeEditors();
});
