import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { sourceText, sourceTitle } from '../../citations/source-text';
import { ok, problem } from '../../common/result';
import { folderSearchNames, folderSearchOf, traceRetrieval, type Retrieval } from '../../handlers/retrieval';
import { toPointer } from '../../json/path';
import { judgeSettings } from '../../judge/settings';
import type { RetrievalNote } from '../../language/open-chats';
import { liveJudge } from '../../testing/judges';
import { oneLine } from '../../view/clip';
import type { AnswerCommand } from '../../view/protocol';
import { claimWithId, originLabel } from '../../view/source';
import { analysisOf } from '../analysis/analysis';
import { faultIn, loadChat } from '../analysis/load';
import { editChat, reportUnchanged } from '../edit';
import { notify } from '../notify';
import { templateAccessForRun } from '../prompt/access';
import { requireTrust } from '../restricted';
import type { Services } from '../services';
import { toolsFor } from '../tools/provider';
import { addCitations } from './add-citations';
import { checksOf, type CheckWork } from './checks';

/** A page that names an answer shows the progress itself. From the Command Palette, a notification does. */
export async function runOnAnswer(
  services: Services,
  command: AnswerCommand,
  document: vscode.TextDocument,
  named: string | undefined,
): Promise<void> {
  if (command !== 'addCitations' && !requireTrust()) return;
  const loaded = await loadChat(services, document, { mayAsk: true });
  const fault = faultIn(loaded);
  if (fault) return void notify('Error', fault.message);
  const { chat } = loaded;
  const last = chat.messages.findLast(({ role }) => role === 'assistant');
  if (!last) return void notify('Information', vscode.l10n.t('This chat has no answer yet.'));
  const pointer = named ?? toPointer(last.path);
  if (command === 'addCitations') {
    return addCitations(services, document, pointer, async (edit, done) => {
      if (await editChat(document, edit)) vscode.window.setStatusBarMessage(done, 8000);
      else reportUnchanged(document);
    });
  }

  if (command === 'checkRetrieval' && folderSearchNames(chat).length === 0) {
    return void notify('Information', vscode.l10n.t('This check is for a chat with a "search" handler.'));
  }

  const checks = checksOf(services);
  const kind = command === 'judgeAnswer' ? 'judge' : 'retrieval';
  const work = (kind === 'judge' ? judging : tracing)(services, document, chat, pointer);
  if (named) return void (await checks.run(document, { kind, pointer }, work));
  const title = kind === 'judge' ? vscode.l10n.t('Asking the judge') : vscode.l10n.t('Searching the folder');
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const result = await vscode.window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(() => checks.stop(document));
    return checks.run(document, { kind, pointer }, (signal, report) =>
      work(signal, (done, total) => {
        report(done, total);
        progress.report({ message: `${done}/${total}` });
      }),
    );
  });
  if (!result) return;
  if (!result.ok) return void notify('Error', result.message);
  await vscode.commands.executeCommand('chatfile.openPreview', document.uri);
  if (result.value !== 0) return;
  const message =
    kind === 'judge'
      ? vscode.l10n.t('The last answer has no claim left for the judge.')
      : vscode.l10n.t('No claim of the last answer is doubted.');
  void notify('Information', message);
}

/** The slow thread picks the claims and writes the questions, so that a long answer never holds up the host. */
function judging(services: Services, document: vscode.TextDocument, chat: Chat, pointer: string): CheckWork {
  return async (signal, report) => {
    const { endpoints } = services;
    const analysis = analysisOf(services);
    const judge = liveJudge(chat, {
      setup: { choice: endpoints.choice, templates: await templateAccessForRun(services, document.uri) },
      connect: (target, options) => endpoints.connectTo(target, options),
    });
    return analysis.judge(document, pointer, judgeSettings(chat, endpoints.choice).name, {
      ask: (question) => (signal.aborted ? Promise.resolve(problem('stopped', 'Stopped.')) : judge(question, signal)),
      report,
    });
  };
}

function tracing(services: Services, document: vscode.TextDocument, chat: Chat, pointer: string): CheckWork {
  return async (signal, report) => {
    const analysis = analysisOf(services);
    const doubted = (await analysis.ask(document, (api, snapshot) => api.doubtedClaims(snapshot, pointer))) ?? [];
    const tools = toolsFor(services, document);
    try {
      const search = await folderSearchOf(chat, { ...tools, signal });
      if (!search) return problem('setup', vscode.l10n.t('This check is for a chat with a "search" handler.'));
      for (const [i, { id, key }] of doubted.entries()) {
        report(i, doubted.length);
        const claim = signal.aborted ? undefined : claimWithId(chat, id);
        const traced = claim && (await traceRetrieval(claim, search));
        if (traced && !traced.ok) return traced;
        if (traced) analysis.notesOf(document).retrievals.set(key, noteOn(traced.value));
      }
      return ok(doubted.length);
    } finally {
      analysis.revise((one) => one === document);
      await tools.dispose?.();
    }
  };
}

const MAX_QUOTE = 240;

function noteOn(retrieval: Retrieval): RetrievalNote {
  if (retrieval.passage === 'nowhere') return { passage: 'nowhere' };
  const { source, start, end } = retrieval.evidence;
  return {
    passage: retrieval.passage,
    where: originLabel(source, { start, end }) ?? sourceTitle(source),
    text: oneLine(sourceText(source).text.slice(start, end), MAX_QUOTE),
  };
}
