import * as vscode from 'vscode';
import { joinedFile } from '../../chat/joined';
import { sourceText } from '../../citations/source-text';
import { isEqual } from '../../json/compare';
import { whyNotTestable, type ChatTest, type Entry } from '../../testing/cases';
import { compare, type Comparison } from '../../testing/comparison';
import { comparisonMarkdown } from '../../testing/comparison-table';
import type { TestResult } from '../../testing/result';
import { runSuite } from '../../testing/suite';
import { TestFile } from '../../testing/test-file';
import { rowViews, type ComparisonView, type FromCompare } from '../../view/compare';
import type { Ready } from '../../view/protocol';
import { sourceWithKey } from '../../view/source';
import { faultIn, loadChat } from '../analysis/load';
import { uriOf } from '../analysis/locations';
import { chatFileOf, renamedUri } from '../chat-document';
import { chatNameOf } from '../files/chat-names';
import { notify } from '../notify';
import { hostPage, tabIcon } from '../pages/page';
import { hasRecording } from '../run/replay';
import { openWebPage } from '../open-web-page';
import type { Services } from '../services';
import { JOBS, testHost } from './host';
import { showTranscript, transcriptDocument } from './transcript';

const ROWS_AT_A_TIME = 50;
const REDRAW_MS = 150;

/** A file's cases under several variants, side by side. Nothing that it runs changes the file. */
export class ComparePanel {
  private readonly post: (view: ComparisonView) => void;
  private tests: ChatTest[] = [];
  private readonly results = new Map<ChatTest, TestResult>();
  private sent = new WeakSet<TestResult>();
  private stopper: AbortController | undefined;
  private isLive = false;
  private isClosed = false;
  private shownRows = ROWS_AT_A_TIME;
  private redraw: NodeJS.Timeout | undefined;

  /** `variants` stand in for the file's own. */
  constructor(
    private readonly services: Services,
    private uri: vscode.Uri,
    private readonly variants?: Entry[],
  ) {
    const title = vscode.l10n.t('Compare {0}', chatNameOf(uri));
    const panel = vscode.window.createWebviewPanel('chatfile.compare', title, vscode.ViewColumn.Active, {
      enableFindWidget: true,
    });
    panel.iconPath = tabIcon(services);
    this.post = hostPage<FromCompare, ComparisonView>(services, panel.webview, {
      name: 'compare',
      title,
      receive: (intent) => this.act(intent),
    });
    const renames = vscode.workspace.onDidRenameFiles((event) => {
      this.uri = renamedUri(this.uri, event) ?? this.uri;
      panel.title = vscode.l10n.t('Compare {0}', chatNameOf(this.uri));
    });
    panel.onDidDispose(() => {
      renames.dispose();
      this.isClosed = true;
      this.stopper?.abort();
    });
  }

  async run(mode: 'replay' | 'live', repeat = 1): Promise<void> {
    const loaded = await loadChat(this.services, await vscode.workspace.openTextDocument(this.uri), { mayAsk: true });
    const fault = faultIn(loaded, whyNotTestable);
    if (fault) return void notify('Error', `${chatNameOf(this.uri)}: ${fault.message}`);
    if (this.stopper) return;
    const { signal } = (this.stopper = new AbortController());
    const host = await testHost(this.services, this.uri);
    const file = new TestFile(this.uri.fsPath, joinedFile(loaded), host, this.variants);
    this.tests = file.tests;
    this.isLive = mode === 'live';
    this.results.clear();
    this.draw();
    const finished = (_: TestFile, result: TestResult): void => {
      this.results.set(result.test, result);
      this.redraw ??= setTimeout(() => this.draw(), REDRAW_MS);
    };
    // With no recording, every cell would be a failure that says nothing of its variant.
    const tests = this.isLive || hasRecording(this.uri) ? file.tests : [];
    try {
      await runSuite(
        [{ file, tests }],
        { mode, repeat, jobs: JOBS, runsEmpty: true, ignoresTakes: true, signal },
        { finished },
      );
    } finally {
      host.dispose?.();
      this.stopper = undefined;
      this.draw();
    }
  }

  private get comparison(): Comparison {
    return compare(this.tests, this.results);
  }

  private draw(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    if (this.isClosed) return;
    const { comparison, isLive } = this;
    this.post({
      fileName: chatNameOf(this.uri),
      running: this.stopper !== undefined,
      isLive,
      canReplay: !this.variants && hasRecording(this.uri),
      columns: comparison.columns,
      rows: rowViews(comparison, this.shownRows, this.sent),
      rowCount: comparison.rows.length,
      unfinished: comparison.unfinished,
    });
  }

  private act(intent: FromCompare | Ready): unknown {
    switch (intent.type) {
      case 'ready':
        this.sent = new WeakSet();
        return this.draw();
      case 'more':
        this.shownRows += ROWS_AT_A_TIME;
        return this.draw();
      case 'replay':
        return this.run('replay');
      case 'live':
        return this.run('live', intent.repeat);
      case 'stop':
        return this.stopper?.abort();
      case 'copy':
        return vscode.env.clipboard.writeText(intent.text);
      case 'copy-markdown':
        return vscode.env.clipboard.writeText(comparisonMarkdown(this.comparison));
      case 'open':
      case 'open-origin':
        return this.open(intent);
    }
  }

  private async open({ type, cell, key }: Extract<FromCompare, { cell: unknown }>): Promise<unknown> {
    const result = this.comparison.rows[cell.row]?.cells[cell.column];
    if (!result?.shown) return;
    const document = await transcriptDocument(this.services, this.uri, result.test, result.shown.chat);
    const source = key === undefined ? undefined : sourceWithKey(chatFileOf(document).chat, key);
    if (type === 'open') return showTranscript(document, source?.path);
    if (!source) return;
    const { origin, webPage } = sourceText(source);
    if (!origin) return webPage && openWebPage(webPage.href);
    // The origin of a shared document starts from the file that holds it.
    const loaded = await loadChat(this.services, await vscode.workspace.openTextDocument(this.uri));
    const written = loaded.chat.documents.find(({ value }) => isEqual(value, source.value));
    const writer = written ? uriOf(loaded.placeOf(written.path).file.path) : this.uri;
    return vscode.commands.executeCommand('chatfile.openOrigin', writer, origin);
  }
}
