import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { editsForChange, marksStart, type ChatChange } from '../../chat/change';
import type { Chat } from '../../chat/types';
import { whyNotAChat } from '../../chat/usable';
import type { Failure } from '../../endpoints/types';
import { runChat } from '../../run/loop';
import type { RunEvent, RunOptions, RunOutcome } from '../../run/types';
import { chatFileOf, fileNameOf } from '../chat-document';
import { isMisread } from '../edit';
import { isReplayedExample } from '../files/example-copies';
import { whyRestricted } from '../restricted';
import { templateAccess, templateAccessForRun } from '../prompt/access';
import type { Services } from '../services';
import { askAboutCall } from './ask';
import { runLogger } from './log';
import { showOutcome } from './outcome';
import { RunFile } from './run-file';
import { track } from './track';
import type { ActiveRun, StartOptions } from './types';

/** A reply that arrives all at once is read without ever waiting, which would keep every extension from running. */
const MAX_BUSY_MS = 8;

/** Carries out one run. Listeners always hear an `end`, also when it cannot start. */
export async function executeRun(
  services: Services,
  document: vscode.TextDocument,
  options: StartOptions,
  run: ActiveRun,
): Promise<RunOutcome> {
  const log = runLogger(services.log, run.state);
  const file = new RunFile(services.context, document, run);
  let requests = 0;
  const emit = (event: RunEvent): void => {
    if (event.type === 'request') requests++;
    track(run.state, event);
    log(event);
    run.announce(event);
  };
  const refusal = whyRestricted() ?? (await whyBroken(document));
  let ending: RunOutcome | Failure;
  try {
    ending = refusal ?? (await drive({ services, file, options, run, emit }));
  } catch (error) {
    services.log.error(error as Error);
    ending = { kind: 'interrupted', message: vscode.l10n.t('The run broke off: {0}', (error as Error).message) };
  } finally {
    file.dispose();
  }
  const outcome: RunOutcome = 'kind' in ending ? { status: 'failed', failure: ending } : ending;
  emit({ type: 'end', outcome, chat: chatFileOf(file.document).chat, requests });
  if (!options.quiet) void showOutcome(services, file.document, outcome);
  return outcome;
}

interface Drive {
  services: Services;
  file: RunFile;
  options: StartOptions;
  run: ActiveRun;
  emit: (event: RunEvent) => void;
}

async function drive({ services, file, options, run, emit }: Drive): Promise<RunOutcome | Failure> {
  const { document } = file;
  const { opening, step, review, decide = (question) => askAboutCall(question, run) } = options;
  const tools = await services.runs.tools(document);
  try {
    let sides: Pick<RunOptions, 'endpoint' | 'handlers'> = {
      endpoint: async (chat) =>
        services.endpoints.connect(chat, { templates: await templateAccessForRun(services, document.uri) }),
      handlers: tools.handlers,
    };
    if (opening) await file.write(opening);
    const { chat } = chatFileOf(file.document);
    if (options.replay ?? isReplayedExample(services.context, document.uri)) {
      const { replayOf } = await import('../../testing/replay-file');
      const choice = { definitions: services.endpoints.definitions };
      const templates = templateAccess(services, document.uri);
      const replay = await replayOf(document.uri.fsPath, chat, { choice, templates }, tools.handlers);
      if ('kind' in replay) return replay;
      emit({ type: 'note', message: replay.note });
      sides = replay;
    }
    const { approve } = tools;
    let rested = performance.now();
    for await (const event of runChat(chat, { ...sides, approve, signal: run.signal, step, review, decide })) {
      if (event.type === 'end') return event.outcome;
      const failure = event.type === 'change' && (await saveChange(file, event.basis, event.change));
      if (failure) return failure;
      emit(event);
      if (performance.now() - rested < MAX_BUSY_MS) continue;
      await setImmediate();
      rested = performance.now();
    }
    throw new Error('The loop gave no outcome.');
  } finally {
    await tools.dispose?.();
  }
}

/** A real call may start only once the file on disk says that it has. Any other change is safe in the editor. */
async function saveChange(file: RunFile, basis: Chat, change: ChatChange): Promise<Failure | undefined> {
  let isPlaced = false;
  const isSaved = await file.write((now) => {
    const edits = editsForChange(now, basis, change);
    isPlaced = edits.length > 0;
    return edits;
  });
  if (!marksStart(change) || (isPlaced && isSaved)) return undefined;
  const message = isPlaced
    ? vscode.l10n.t(
        '{0} could not be saved, so the call was not started. Save it, and run again.',
        fileNameOf(file.document.uri),
      )
    : vscode.l10n.t('The call was taken out of the file or started elsewhere, so it was not started.');
  return { kind: 'interrupted', message };
}

async function whyBroken(document: vscode.TextDocument): Promise<Failure | undefined> {
  if (await isMisread(document)) {
    const message = vscode.l10n.t(
      'The file is not UTF-8 text. Use "Change File Encoding" to reopen it in its own, and run again.',
    );
    return { kind: 'interrupted', message };
  }
  const problem = whyNotAChat(chatFileOf(document));
  if (!problem) return undefined;
  const { line, column, message } = problem;
  return { kind: 'setup', message: vscode.l10n.t('Line {0}, column {1}: {2}', line, column, message) };
}
