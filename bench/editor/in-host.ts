import assert from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { closeEditors, openChat, services } from '../../test/editor/support/host';
import { median, report, time } from '../measure';

/** The workbench is still starting, or drawing, for a while after it says that it is ready. */
const settle = () => sleep(3000);

it('activates', async () => {
  await settle();
  assert.equal(vscode.extensions.getExtension('chatfile.chatfile')!.isActive, false);
  report("Activation, with loading the code and the editor's own round trips", await time(services, 1), 'ms', {
    atMost: 50,
  });
});

async function stream(kilobytes: number) {
  const messages = [{ role: 'user', content: `Write ${kilobytes} KB.` }];
  const document = await openChat({
    endpoint: 'scripted',
    model: 'm',
    documents: ['T1001 is paid in full.'],
    messages,
  });
  await vscode.commands.executeCommand('chatfile.openPreview');
  await settle();
  const { runs } = await services();
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const ms = await time(async () => assert.equal((await runs.start(document)).status, 'answered'), 1);
  // The preview and the diagnostics take the finished answer in after the run has ended.
  await sleep(1000);
  delay.disable();
  await closeEditors();
  return { ms, stall: delay.max / 1e6 };
}

it('streams', async function () {
  this.timeout(300_000);
  report('Longest pause of the extension host in the first run, which loads the code', (await stream(1)).stall, 'ms');
  const small = [await stream(100), await stream(100), await stream(100)];
  const smallMs = median(small.map(({ ms }) => ms));
  report('Streaming a 100 KB answer into the preview and the file', smallMs, 'ms');
  report('Longest pause of the extension host meanwhile', median(small.map(({ stall }) => stall)), 'ms', {
    atMost: 50,
  });
  report('Time for 400 KB, over that for 100 KB', (await stream(400)).ms / smallMs, 'x', { atMost: 5 });
});
