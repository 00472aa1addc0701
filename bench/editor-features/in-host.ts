import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { closeEditors, openChat, openFiles, replaceText, services, until } from '../../test/editor/support/host';
import { user } from '../../test/support/chat';
import { APP, capturedFiles, chatOfTurns, question, requestLines, sharingFiles } from '../features/shop';
import { suiteOf, system, times, uncitedChat } from '../features/shop';
import { isChosen, report } from '../measure';
import { longestPause } from './pauses';

const run = vscode.commands.executeCommand;
const endpoint = 'scripted';
const beside = ({ uri }: vscode.TextDocument, name = '') => vscode.Uri.joinPath(uri, '..', name);
const node = (args: string[], options: object) => promisify(execFile)(process.execPath, args, options);

/** Runs a command, and accepts what each of its pickers and boxes offers. */
async function runAccepting(command: string): Promise<void> {
  const timer = setInterval(run, 300, 'workbench.action.acceptSelectedQuickOpenItem');
  try {
    await run(command);
  } finally {
    clearInterval(timer);
  }
}

async function record(chat: vscode.TextDocument): Promise<void> {
  const cli = path.join((await services()).context.extensionPath, 'dist/cli/main.js');
  const { baseUrl } = vscode.workspace.getConfiguration().get('chatfile.endpoints')![endpoint];
  await node([cli, 'test', chat.uri.fsPath, '--record', '--endpoint', 'llamacpp', '--base-url', baseUrl], {});
}

type Measure = (what: string, work: () => unknown) => Promise<void>;

/** `count` of `unit` make the large input. */
function feature(name: string, count: number, unit: string, use: (count: number, measure: Measure) => Promise<void>) {
  if (!isChosen(name)) return;
  it(name, async function () {
    this.timeout(180_000);
    const counts = [2, count, 10 * count];
    const pauses = new Map<string, number[]>();
    for (const size of counts) {
      await use(
        size,
        async (what, work) => void pauses.set(what, [...(pauses.get(what) ?? []), await longestPause(work)]),
      );
      await closeEditors();
      const root = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
      for (const folder of readdirSync(root)) rmSync(path.join(root, folder), { recursive: true });
    }
    for (const [what, ms] of pauses) {
      const figures = `${counts.join(' / ')} ${unit}: ${ms.map(Math.round).join(' / ')} ms`;
      report(`${name}: ${what}, ${figures}`, Math.max(...ms), 'ms', { atMost: 100 });
    }
  });
}

// The table's reporter prints no failures.
afterEach(function () {
  if (this.currentTest!.err)
    console.log(`${this.currentTest!.title} failed: ${this.currentTest!.err.message.slice(0, 300)}`);
});

it('activates', async () => report('Activation: longest pause', await longestPause(services), 'ms', { atMost: 50 }));

feature('long chat', 100, 'turns', async (count, measure) => {
  const { messages, ...rest } = suiteOf(count + 1, { ...chatOfTurns(count), endpoint });
  const chat = await openChat({ ...rest, messages: [...messages, user(`Where is order A${count}?`)] });
  await measure('open the preview', () => run('chatfile.openPreview', chat.uri));
  await measure('Run', async () => assert.equal((await (await services()).runs.start(chat)).status, 'answered'));
  // A test of the host can show no dialog, so its question about what leaves the file is answered here.
  const { showWarningMessage } = vscode.window;
  vscode.window.showWarningMessage = async (_message, _options, yes) => yes;
  await measure('Save as Test', () => run('chatfile.saveAsTest', chat.uri));
  vscode.window.showWarningMessage = showWarningMessage;
  assert.match(chat.getText(), /"turns"/);
});

feature('claims', 150, 'sentences and documents', async (count, measure) => {
  const chat = await openChat(uncitedChat(count));
  await measure('open the preview', () => run('chatfile.openPreview', chat.uri));
  await measure('Add Citations', () => run('chatfile.addCitations', chat.uri));
  assert.match(chat.getText(), /<co>/);
});

feature('recordings', 100, 'cases', async (count, measure) => {
  const cases = times(count, question);
  const chat = await openChat(suiteOf(count, { endpoint, cases, variants: [{ name: 'cold', temperature: 0 }] }));
  await record(chat);
  await measure('replay', () => run('testing.runCurrentFile'));
  await replaceText(chat, system.content, 'Sign off.');
  await measure('Record Tests', () => runAccepting('chatfile.recordTests'));
  const recording = () => readFileSync(beside(chat, 'a.recording.json').fsPath, 'utf8');
  const before = recording();
  assert.match(before, /Goodbye/);
  await measure('review and reject a change', async () => {
    await runAccepting('chatfile.reviewChanges');
    await until(() => vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff);
    await run('chatfile.rejectChange');
  });
  assert.notEqual(recording(), before);
  await measure('Compare Variants', () => run('chatfile.compareVariants', chat.uri));
});

feature('sharing', 50, 'chats on one base', async (count, measure) => {
  const base = await openFiles(sharingFiles(count));
  await measure('find the tests', () => run('testing.refreshTests'));
  await measure('edit the base', () => replaceText(base, '"small"', '"large"'));
  await base.save();
  await measure('rename the base', async () => {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(base.uri, beside(base, 'shop.chat.json'));
    await vscode.workspace.applyEdit(edit);
    for (let i = 0; i < count; i++)
      await until(() => readFileSync(beside(base, `chats/${i}.chat.json`).fsPath, 'utf8').includes('shop.chat'));
  });
});

feature('extract-base', 50, 'chats', async (count, measure) => {
  const folder = beside(await openFiles(capturedFiles(count), { show: false }));
  await measure('move to a base', () => run('chatfile.extractBase', folder));
  assert.ok(readdirSync(folder.fsPath).includes('base.chat.json'));
});

feature('capture', 30, 'conversations', async (count, measure) => {
  const app = await openFiles({ 'app.mjs': APP, 'requests.jsonl': requestLines(count) }, { show: false });
  await runAccepting('chatfile.startCapture');
  const terminal = await until(() => vscode.window.terminals.find(({ name }) => name.endsWith(endpoint)));
  await measure('pass on and list', async () => {
    await node(['app.mjs'], { cwd: beside(app).fsPath, env: { ...process.env, ...terminal.creationOptions.env } });
    await run('chatfile.stopCapture');
  });
  terminal.dispose();
  assert.ok(readdirSync(beside(app, '../captured').fsPath).length >= 2 * count);
});
