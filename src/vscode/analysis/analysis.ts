import * as vscode from 'vscode';
import { memoize } from '../../common/memo';
import type { Result } from '../../common/result';
import type { Question, Verdict } from '../../judge/judge';
import type { ClaimNotes, ClosedChat, Editor, Snapshot } from '../../language/open-chats';
import type { AnalysisApi } from '../../view/analysis';
import { isChatDocument } from '../chat-document';
import { mayRead, unsavedFiles } from '../prompt/access';
import { pathOf, scopeOf } from '../scope';
import type { Services } from '../services';
import { WorkerClient } from '../worker-client';
import { FileWatch } from './watch';

export type Thread = WorkerClient<AnalysisApi>;

/** The host's part in judging an answer. */
interface Judging {
  ask: (question: Question) => Promise<Result<Verdict>>;
  report: (done: number, total: number) => void;
}

export const analysisOf = memoize((services: Services) => {
  const analysis = new Analysis(services);
  services.context.subscriptions.push(analysis);
  return analysis;
});

/**
 * The one way in which diagnostics, the prompt and the views learn about an open chat. The work is done on two threads,
 * so that the extension host never stalls, and this class knows when an answer is out of date.
 */
export class Analysis {
  /** For what follows each keystroke: most rules, completion, navigation, and the rows of pages. */
  readonly quick: Thread;
  /** For what reads templates and tokenizers, which may take a second: the prompt, and the rules about it. */
  readonly slow: Thread;

  private readonly revised = new vscode.EventEmitter<vscode.TextDocument>();
  /** A chat may mean something else now, although its own text is the same. */
  readonly onDidRevise = this.revised.event;
  private readonly revisions = new WeakMap<vscode.TextDocument, number>();
  private readonly watch = new FileWatch((chats) => this.revise(({ uri }) => chats.includes(uri.toString())));
  /** The addresses of the documents that a thread has been sent. */
  private readonly asked = new Set<string>();
  private readonly notes = new WeakMap<vscode.TextDocument, ClaimNotes>();
  private readonly judgings = new Map<number, Judging & { document: vscode.TextDocument }>();
  private lastJudging = 0;
  private readonly listeners: vscode.Disposable;

  constructor(readonly services: Services) {
    const editor: Editor = {
      mayRead: (permission) => Promise.resolve(mayRead(services, permission)),
      watch: (uri, reader, files) => void (this.asked.has(uri) && this.watch.follow(uri, reader, files)),
      listChats,
      askJudge: (job, { data, brief, ...question }) =>
        this.judgings.get(job)!.ask({ ...question, data: () => data, brief: brief && (() => brief) }),
      judgeProgressed: (job, { done, total }, unsaved) => {
        const { document, report } = this.judgings.get(job)!;
        this.notesOf(document).verdicts = unsaved ?? new Map();
        report(done, total);
        if (done > 0) this.revise((one) => one === document);
      },
    };
    this.quick = new WorkerClient('analysis', editor);
    this.slow = new WorkerClient('analysis', editor);
    this.listeners = vscode.Disposable.from(
      services.endpoints.onDidChange(() => this.revise()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.revise()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.revise()),
      // A change of language also fires this, and the document's tab lives on.
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.forget(uri.toString())),
    );
  }

  /** Grows with each change to the document, or to anything else that its meaning depends on. */
  stampOf(document: vscode.TextDocument): number {
    return document.version + (this.revisions.get(document) ?? 0);
  }

  /** What a thread needs to know to answer a question about the document as it is now. */
  snapshotOf(document: vscode.TextDocument): Snapshot {
    const uri = document.uri.toString();
    this.asked.add(uri);
    const { definitions, defaultEndpoint } = this.services.endpoints.choice;
    return {
      uri,
      path: pathOf(document.uri),
      text: document.getText(),
      revision: this.revisions.get(document),
      scope: scopeOf(document.uri),
      unsaved: unsavedFiles(document),
      definitions,
      defaultEndpoint,
      notes: this.notes.get(document),
    };
  }

  /** What goes along with each later question about the document. Call `revise` after a change to it. */
  notesOf(document: vscode.TextDocument): ClaimNotes {
    if (!this.notes.has(document)) this.notes.set(document, { verdicts: new Map(), retrievals: new Map() });
    return this.notes.get(document)!;
  }

  /** Has an answer's open claims put to a judge. Each verdict is shown as it arrives. */
  async judge(
    document: vscode.TextDocument,
    pointer: string,
    judgeName: string,
    judging: Judging,
  ): Promise<Result<number>> {
    const id = ++this.lastJudging;
    this.judgings.set(id, { ...judging, document });
    try {
      return await this.slow.api.judgeAnswer({ snapshot: this.snapshotOf(document), pointer, judgeName, id });
    } finally {
      this.judgings.delete(id);
    }
  }

  /**
   * Gives `undefined` if the text has changed meanwhile, since offsets into the old text would mislead. If something else
   * has changed, such as a file that the chat names, it asks again: nobody would repeat a command or a fix on save.
   */
  async ask<Answer>(
    document: vscode.TextDocument,
    question: (api: Thread['api'], snapshot: Snapshot) => Promise<Answer>,
    thread = this.quick,
  ): Promise<Answer | undefined> {
    const { version } = document;
    for (;;) {
      const stamp = this.stampOf(document);
      const answer = await question(thread.api, this.snapshotOf(document));
      if (document.version !== version || document.isClosed) return undefined;
      if (this.stampOf(document) === stamp) return answer;
    }
  }

  /**
   * Makes every feature look at these chats again. This is also how a slow answer, such as a server's, gets shown: keep
   * it in one place, pass it along with the snapshot, and call this when it arrives.
   */
  revise(isAffected: (document: vscode.TextDocument) => boolean = isChatDocument): void {
    const documents = vscode.workspace.textDocuments.filter(isAffected);
    for (const document of documents) this.revisions.set(document, (this.revisions.get(document) ?? 0) + 1);
    // A thread answers in order, so the chats that the user can see go first.
    const visible = new Set(vscode.window.visibleTextEditors.map(({ document }) => document));
    for (const document of documents.sort((a, b) => Number(visible.has(b)) - Number(visible.has(a))))
      this.revised.fire(document);
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.watch, this.quick, this.slow, this.revised).dispose();
  }

  private forget(uri: string): void {
    if (!this.asked.delete(uri)) return;
    for (const thread of [this.quick, this.slow])
      thread.runningApi?.close(uri).catch((error: Error) => this.services.log.error(error));
    this.watch.forget(uri);
  }
}

async function listChats(): Promise<ClosedChat[]> {
  const found = await vscode.workspace.findFiles('**/*.chat.json', '**/node_modules/**');
  return found.filter(({ scheme }) => scheme === 'file').map((uri) => ({ path: uri.fsPath, scope: scopeOf(uri) }));
}
