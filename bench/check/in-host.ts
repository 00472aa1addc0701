import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { closeEditors, openChat, replaceText } from '../../test/editor/support/host';
import { median, report } from '../measure';
import { chatWithTools } from './inputs';

/** Plants a fault and takes it out again, timing each edit until the diagnostics show it. */
async function type(length: number, edits: number) {
  const document = await openChat(chatWithTools(128, length));
  const edit = async (i: number): Promise<number> => {
    const start = performance.now();
    await (i % 2 ? replaceText(document, '"int"', '"integer"') : replaceText(document, '"integer"', '"int"'));
    // Waiting for the change event would add the editor's own delay of 50 ms.
    while (vscode.languages.getDiagnostics(document.uri).length !== (i + 1) % 2) await sleep(1);
    const ms = performance.now() - start;
    await sleep(400);
    return ms;
  };
  await sleep(5000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const times = [];
  for (let i = 0; i < edits; i++) times.push(await edit(i));
  delay.disable();
  await closeEditors();
  return { ms: median(times), stall: delay.max / 1e6 };
}

it('follows typing', async function () {
  this.timeout(300_000);
  report('Edit to diagnostics, 100 KB with 128 tools', (await type(100_000, 30)).ms, 'ms', { atMost: 30 });
  const large = await type(5_000_000, 10);
  report('Edit to diagnostics, 5 MB', large.ms, 'ms');
  report('Longest pause of the extension host meanwhile', large.stall, 'ms', { atMost: 100 });
});
