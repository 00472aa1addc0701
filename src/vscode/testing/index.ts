import * as vscode from 'vscode';
import type { Mode } from '../../testing/test-file';
import { isChatDocument } from '../chat-document';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import type { TestTree } from './tree';

/** Typing settles first: the tree is not worth a parse for each keystroke. */
const SETTLE_MS = 400;

export function registerTesting(services: Services): void {
  const controller = vscode.tests.createTestController('chatfile', 'Chatfile');
  let loading: Promise<TestTree> | undefined;
  const tree = (): Promise<TestTree> =>
    (loading ??= import('./tree').then(({ TestTree }) => new TestTree(services, controller)));
  controller.resolveHandler = async (item) => (await tree()).resolve(item);
  controller.refreshHandler = async () => (await tree()).discover();

  const profiles: [mode: Mode, label: string, command?: string][] = [
    ['replay', vscode.l10n.t('Replay')],
    ['live', vscode.l10n.t('Live'), 'chatfile.runTestsLive'],
    ['record', vscode.l10n.t('Record'), 'chatfile.recordTests'],
  ];
  for (const [mode, label, command] of profiles) {
    const run = async (request: vscode.TestRunRequest, token?: vscode.CancellationToken): Promise<void> =>
      (await import('./run')).runTests(services, await tree(), mode, request, token);
    const profile = controller.createRunProfile(label, vscode.TestRunProfileKind.Run, run, mode === 'replay');
    // The editor's own commands run only the default profile, and keep the others two menus deep.
    if (!command) continue;
    services.command(command, async (...given: vscode.TestItem[]) => {
      if (!requireTrust()) return;
      const tests = given.length > 0 ? given : await (await import('./pick-tests')).pickTestFiles(await tree(), label);
      if (tests.length > 0) await run(new vscode.TestRunRequest(tests, undefined, profile, false, false));
    });
  }

  const timers = new WeakMap<vscode.TextDocument, NodeJS.Timeout>();
  const follow = (document: vscode.TextDocument): void => {
    if (!isChatDocument(document)) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => void tree().then((tests) => tests.follow(document)), SETTLE_MS),
    );
  };
  vscode.workspace.textDocuments.forEach(follow);
  services.context.subscriptions.push(
    controller,
    vscode.workspace.onDidOpenTextDocument(follow),
    vscode.workspace.onDidCloseTextDocument(follow),
    vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document)),
  );

  const { chatCommand } = services;
  chatCommand('chatfile.saveAsTest', async (document) =>
    (await import('./save-as-test')).saveAsTest(services, document),
  );
  chatCommand('chatfile.compareVariants', async (document) =>
    (await import('./compare')).compareVariants(services, document),
  );
  chatCommand('chatfile.compareGrounding', async (document) =>
    (await import('./compare')).compareGrounding(services, document),
  );
  chatCommand('chatfile.compareModels', async (document) =>
    (await import('./compare')).compareModels(services, document),
  );
  services.command('chatfile.reviewChanges', async () => (await import('./review')).reviewChanges(services));
  services.command('chatfile.acceptChange', async () => (await import('./review')).decide(services, true));
  services.command('chatfile.rejectChange', async () => (await import('./review')).decide(services, false));
  services.command('chatfile.openTranscript', async (from?: vscode.TestItem | { test: vscode.TestItem }) => {
    if (from) await (await import('./run')).openLastTranscript(services, 'test' in from ? from.test : from);
  });
}
