import * as vscode from 'vscode';
import type { ChatTest } from '../../testing/cases';
import { reportEntry, STATUS_MARKS, type PlacedMismatch } from '../../testing/report';
import type { TestResult } from '../../testing/result';
import { runSuite, type Selection } from '../../testing/suite';
import { TestFile, type Mode } from '../../testing/test-file';
import { visible } from '../../trust/permission';
import { uriOf } from '../analysis/locations';
import { chatNameOf } from '../files/chat-names';
import { notify, offer, takeIfTrue } from '../notify';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { JOBS, testHost } from './host';
import { offerReview, proposalFor } from './review';
import { showTranscript, transcriptDocument } from './transcript';
import type { TestTree } from './tree';

const lastResults = new WeakMap<vscode.TestItem, TestResult>();

export async function runTests(
  services: Services,
  tree: TestTree,
  mode: Mode,
  request: vscode.TestRunRequest,
  token?: vscode.CancellationToken,
): Promise<void> {
  if (!requireTrust()) return;
  if (!request.include) await tree.discover();
  const included = new Set(request.include ?? [...tree.controller.items].map(([, item]) => item));
  const excluded = new Set(request.exclude);
  const isWanted = (item: vscode.TestItem): boolean =>
    lineOf(item).some((one) => included.has(one)) && !lineOf(item).some((one) => excluded.has(one));

  const run = tree.controller.createTestRun(request);
  const say = (text: string, item?: vscode.TestItem): void => run.appendOutput(`${visible(text)}\r\n`, undefined, item);
  const stopper = new AbortController();
  for (const source of [token, run.token]) source?.onCancellationRequested(() => stopper.abort());
  const items = new Map<ChatTest, vscode.TestItem>();
  const proposals: ReturnType<typeof proposalFor> = [];
  const unrecorded: vscode.TestItem[] = [];
  const stale: vscode.TestItem[] = [];
  const cleanups: ((() => unknown) | undefined)[] = [];

  async function* select(): AsyncGenerator<Selection> {
    for (const fileItem of new Set([...included].map((item) => lineOf(item).at(-1)!))) {
      if (excluded.has(fileItem)) continue;
      const loaded = await tree.load(fileItem, { mayAsk: true });
      if (loaded instanceof vscode.TestMessage) {
        run.errored(fileItem, loaded);
        continue;
      }
      const host = await testHost(services, fileItem.uri!);
      cleanups.push(host.dispose);
      const file = new TestFile(fileItem.uri!.fsPath, loaded.file, host);
      const tests = file.tests.filter(({ name }) => isWanted(loaded.items.get(name)!));
      for (const test of tests) {
        items.set(test, loaded.items.get(test.name)!);
        run.enqueued(items.get(test)!);
      }
      yield { file, tests };
    }
  }

  function finished(file: TestFile, result: TestResult): void {
    const item = items.get(result.test)!;
    const { status, failures, notes = [], time_ms } = reportEntry(file.path, file.file, result);
    // A replay reports the time of its recording, which the Testing view would show as the time of this run.
    const ms = mode === 'replay' ? undefined : time_ms;
    lastResults.set(item, result);
    say(`${STATUS_MARKS[status]} ${chatNameOf(item.uri!)} › ${result.test.name}`, item);
    for (const { message } of failures) say(`  ${message.split('\n')[0]}`, item);
    for (const note of notes) say(note, item);
    if (result.shown?.lacksTake) unrecorded.push(item);
    else if (result.shown?.breakdown === 'stale') stale.push(item);
    if (result.shown?.askedOnlyJudge)
      say(vscode.l10n.t('Its recording still replays, so only the judge was asked.'), item);
    proposals.push(...proposalFor(item.uri!, result, mode === 'record'));
    if (status === 'passed') return run.passed(item, ms);
    if (status === 'failed')
      return run.failed(
        item,
        failures.map((failure) => testMessage(item, failure)),
        ms,
      );
    say(vscode.l10n.t('{0} has nothing to assert. Add "expect".', item.label), item);
    run.skipped(item);
  }

  try {
    await runSuite(
      select(),
      { mode, jobs: JOBS, repeat: 1, offersTakes: true, signal: stopper.signal },
      {
        started: (_, test) => run.started(items.get(test)!),
        finished,
        recorded: (path) => say(vscode.l10n.t('Recorded {0}', vscode.workspace.asRelativePath(path))),
        unsaved: (_, { message }) => void notify('Error', message),
      },
    );
    if (proposals.length > 0) say(offerReview(services, proposals));
    offerToAskTheModel(unrecorded, stale);
  } finally {
    run.end();
    for (const cleanUp of cleanups) cleanUp?.();
  }
}

/** A replay cannot settle these tests, so the way on is one press away. */
function offerToAskTheModel(unrecorded: vscode.TestItem[], stale: vscode.TestItem[]): void {
  if (unrecorded.length > 0) {
    const message =
      unrecorded.length === 1
        ? vscode.l10n.t('1 test has no recording.')
        : vscode.l10n.t('{0} tests have no recording.', unrecorded.length);
    void offerToRun(unrecorded, message, vscode.l10n.t('Record Tests'), 'chatfile.recordTests');
  }
  if (stale.length > 0) {
    const message =
      stale.length === 1
        ? vscode.l10n.t('1 test has changed since it was recorded. Run it live to see what that did.')
        : vscode.l10n.t(
            '{0} tests have changed since they were recorded. Run them live to see what that did.',
            stale.length,
          );
    void offerToRun(stale, message, vscode.l10n.t('Run Tests Live'), 'chatfile.runTestsLive');
  }
}

/** The offer ends once any of the tests has run again. Its button would then replace a take that may be good. */
async function offerToRun(tests: vscode.TestItem[], message: string, label: string, command: string): Promise<void> {
  const results = tests.map((test) => lastResults.get(test));
  const takeStep = await offer('Information', message, [[label, command, ...tests]]);
  await takeIfTrue(takeStep, () => tests.every((test, i) => lastResults.get(test) === results[i]));
}

export async function openLastTranscript(services: Services, item: vscode.TestItem): Promise<void> {
  const result = lastResults.get(item);
  if (result?.shown)
    await showTranscript(await transcriptDocument(services, item.uri!, result.test, result.shown.chat));
  else
    void vscode.window.showInformationMessage(
      vscode.l10n.t('Run this test first. If it has cases or variants, pick one of them.'),
    );
}

function testMessage(
  item: vscode.TestItem,
  { file, line, column, message, expected, actual }: PlacedMismatch,
): vscode.TestMessage {
  return Object.assign(new vscode.TestMessage(message), {
    location: new vscode.Location(file ? uriOf(file) : item.uri!, new vscode.Position(line - 1, column - 1)),
    expectedOutput: expected,
    actualOutput: actual,
    // The manifest puts an Open Transcript button on such messages.
    contextValue: 'chatfile.failure',
  });
}

/** An item, then its parents up to the file. */
function lineOf(item: vscode.TestItem): vscode.TestItem[] {
  return item.parent ? [item, ...lineOf(item.parent)] : [item];
}
