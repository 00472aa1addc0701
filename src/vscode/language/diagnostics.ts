import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { Marker } from '../../language/markers';
import type { Analysis } from '../analysis/analysis';
import { fileNameOf, isChatDocument } from '../chat-document';
import { notify } from '../notify';
import { promptsOf } from '../prompt/prompts';
import { WorkerTerminated } from '../worker-client';
import { registerFixes } from './fixes';
import { ProblemList } from './problem-list';

/** The slow rules wait for a pause in typing. */
const PAUSE_MS = 150;

/** A thread answers in order anyway. Sending it hundreds of chats at once, as after a rename, would hold up the host. */
const SENT_AT_A_TIME = 4;
const [inQuickQueue, inSlowQueue] = [pLimit(SENT_AT_A_TIME), pLimit(SENT_AT_A_TIME)];

/** These show another version of a file, whose problems would be listed twice. */
const OTHER_VERSIONS = /^(git|gitlens|pr|review|conflictResolution|vscode-local-history)$/;

export function registerDiagnostics(analysis: Analysis): vscode.Disposable[] {
  const { workspace } = vscode;
  const threads = [analysis.quick, analysis.slow];
  const quickPass = createPass(analysis, quickCheck(analysis));
  const slowPass = createPass(analysis, (document) => slowCheck(analysis, document));
  const passes = [quickPass, slowPass];
  const check = (document: vscode.TextDocument): void => passes.forEach((pass) => pass.check(document));
  const checkAll = (): void => workspace.textDocuments.forEach(check);
  const checkFilesAgain = (): void =>
    vscode.window.visibleTextEditors.forEach(({ document }) => slowPass.check(document));
  const onConfigChange = (): void => {
    for (const thread of threads) void thread.api.forgetConfigs();
    checkAll();
  };
  const configs = workspace.createFileSystemWatcher('**/chatfile.json');
  // A base is checked by fewer rules, and a chat becomes a base as soon as another extends it.
  const onChatChange = (changed: vscode.Uri): void => {
    for (const thread of threads) thread.runningApi?.forgetBases().catch(() => undefined);
    for (const { document } of vscode.window.visibleTextEditors) {
      if (document.uri.toString() !== changed.toString()) quickPass.check(document);
    }
  };
  const chats = workspace.createFileSystemWatcher('**/*.chat.json');
  checkAll();
  return [
    ...passes.map(({ list }) => list),
    ...registerFixes(analysis, (file) => passes.flatMap(({ list }) => list.reportersOf(file))),
    chats,
    ...[chats.onDidCreate, chats.onDidChange, chats.onDidDelete].map((listen) => listen(onChatChange)),
    configs,
    configs.onDidCreate(onConfigChange),
    configs.onDidChange(onConfigChange),
    configs.onDidDelete(onConfigChange),
    // The watcher sees only the workspace.
    workspace.onDidSaveTextDocument(({ uri }) => fileNameOf(uri) === 'chatfile.json' && onConfigChange()),
    analysis.onDidRevise(check),
    workspace.onDidOpenTextDocument(check),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => contentChanges.length > 0 && check(document)),
    promptsOf(analysis.services).onDidChange(checkFilesAgain),
    // A template may have changed while its chat was out of sight.
    vscode.window.onDidChangeVisibleTextEditors(checkFilesAgain),
    workspace.onDidCloseTextDocument((document) => passes.forEach(({ list }) => list.delete(document))),
  ];
}

type Check = (document: vscode.TextDocument) => Promise<Marker[] | undefined>;

/** One check of a document runs at a time, and edits made meanwhile cause one more. */
function createPass(analysis: Analysis, run: Check): { list: ProblemList; check(document: vscode.TextDocument): void } {
  const list = new ProblemList(analysis.services.context.extensionUri);
  const running = new Set<vscode.TextDocument>();
  const outdated = new Set<vscode.TextDocument>();
  const drain = async (document: vscode.TextDocument): Promise<void> => {
    while (outdated.delete(document) && !document.isClosed) {
      try {
        const markers = await run(document);
        if (markers && isChatDocument(document)) list.set(document, markers);
      } catch (error) {
        if (!(error instanceof WorkerTerminated)) analysis.services.log.error(error as Error);
      }
    }
    running.delete(document);
  };
  return {
    list,
    check(document) {
      if (!isChatDocument(document) || OTHER_VERSIONS.test(document.uri.scheme)) return;
      outdated.add(document);
      if (running.has(document)) return;
      running.add(document);
      void drain(document);
    },
  };
}

function quickCheck(analysis: Analysis): Check {
  const told = new Set<string>();
  return async (document) => {
    const found = await inQuickQueue(() =>
      document.isClosed ? undefined : analysis.ask(document, (api, snapshot) => api.check(snapshot)),
    );
    const { markers, configProblem } = found ?? {};
    if (configProblem && !told.has(configProblem)) {
      told.add(configProblem);
      void notify('Warning', configProblem);
    }
    return markers;
  };
}

async function slowCheck(analysis: Analysis, document: vscode.TextDocument): Promise<Marker[] | undefined> {
  const stamp = analysis.stampOf(document);
  await sleep(PAUSE_MS);
  return inSlowQueue(() => {
    if (analysis.stampOf(document) !== stamp || document.isClosed) return undefined;
    return analysis.ask(document, (api, snapshot) => api.checkWithFiles(snapshot), analysis.slow);
  });
}
