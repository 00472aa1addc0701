import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { whyNotWritable } from '../../chat/change';
import type { LoadedChat } from '../../chat/loaded';
import { ok, problem, type Result } from '../../common/result';
import type { Failure } from '../../endpoints/types';
import { runChat } from '../../run/loop';
import type { RunEvent, RunOptions, RunOutcome } from '../../run/types';
import { analysisOf } from '../analysis/analysis';
import { faultIn, joinedWith, loadChat } from '../analysis/load';
import { chatFileOf } from '../chat-document';
import { isMisread } from '../edit';
import { isReplayedExample } from '../files/example-copies';
import { whyRestricted } from '../restricted';
import type { Services } from '../services';
import { askInDialog, askInPage } from './ask';
import { claimFile } from './claim';
import { runLogger } from './log';
import { showOutcome } from './outcome';
import { startReplacing } from './replacing';
import { RunFile } from './run-file';
import { StepSaver } from './save-change';
import { sidesFor } from './sides';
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
  const file = new RunFile(services, document, run);
  let requests = 0;
  const emit = (event: RunEvent): void => {
    if (event.type === 'request') requests++;
    track(run.state, event);
    log(event);
    run.announce(event);
  };
  let ending: Result<RunOutcome, Failure>;
  try {
    ending = whyRestricted() ?? (await drive({ services, file, options, run, emit }));
  } catch (error) {
    services.log.error(error as Error);
    ending = problem('interrupted', vscode.l10n.t('The run broke off: {0}', (error as Error).message));
  } finally {
    file.dispose();
  }
  let outcome: RunOutcome = ending.ok ? ending.value : { status: 'failed', failure: ending };
  if (isReplayedExample(services.context, run.state.uri)) outcome = forNewcomers(outcome);
  run.state.stampAtEnd = analysisOf(services).stampOf(file.document);
  emit({ type: 'end', outcome, chat: chatFileOf(file.document).chat, requests });
  if (!options.quiet) void showOutcome(services, file.document, outcome);
  return outcome;
}

/** Someone who has changed an example needs a model to answer it, and has no use for advice on recording tests. */
function forNewcomers(outcome: RunOutcome): RunOutcome {
  if (outcome.status !== 'failed' || outcome.failure.kind !== 'stale') return outcome;
  const message = vscode.l10n.t(
    'This example replays a recorded answer, which fits only the chat as it came. Select an endpoint to ask something else, or undo your change.',
  );
  return { status: 'failed', failure: problem('stale', message) };
}

interface Drive {
  services: Services;
  file: RunFile;
  options: StartOptions;
  run: ActiveRun;
  emit: (event: RunEvent) => void;
}

async function drive({ services, file, options, run, emit }: Drive): Promise<Result<RunOutcome, Failure>> {
  const { document } = file;
  const { state } = run;
  const { opening, step, review, onQuestion } = options;
  const decide: RunOptions['decide'] = (question) =>
    onQuestion ? askInPage(question, run, onQuestion) : askInDialog(question, run);
  const first = await loadToRun(services, document);
  if (!first.ok) return first;
  const tools = await services.runs.tools(document);
  const claim = await claimFile(state, first.value.chat);
  try {
    if (!claim.ok) return claim;
    // Another program's run may have just ended.
    await file.catchUp();
    const current = chatFileOf(file.document) === first.value.own ? first : await loadToRun(services, file.document);
    if (!current.ok) return current;
    if (opening) await file.write(opening);
    const opened = joinedWith(current.value, chatFileOf(file.document));
    const unwritable = whyNotWritable(opened);
    if (unwritable) return problem('interrupted', unwritable);
    const chat = startReplacing(opened, options, state);
    const saver = new StepSaver(file, run, current.value, () => loadChat(services, file.document));
    const found = await sidesFor(services, state.uri, chat, tools.handlers, options.replay);
    if (!found.ok) return found;
    const sides = found.value;
    if (sides.note) emit({ type: 'note', message: sides.note });
    const { approve } = tools;
    let rested = performance.now();
    for await (const event of runChat(chat, { ...sides, approve, signal: run.signal, step, review, decide })) {
      const failure = await saver.hear(event);
      if (failure) return failure;
      if (event.type === 'end') return ok(event.outcome);
      // A question that is dropped unsaved, as Save As does, would leave its answer with nothing to follow.
      if (event.type === 'request' && file.document.isDirty && !file.document.isUntitled) void file.document.save();
      emit(event);
      if (performance.now() - rested < MAX_BUSY_MS) continue;
      await setImmediate();
      rested = performance.now();
    }
    throw new Error('The loop gave no outcome.');
  } finally {
    if (claim.ok) claim.value?.dispose();
    await tools.dispose?.();
  }
}

async function loadToRun(services: Services, document: vscode.TextDocument): Promise<Result<LoadedChat, Failure>> {
  if (await isMisread(document)) {
    const message = vscode.l10n.t(
      'The file is not UTF-8 text. Use "Change File Encoding" to reopen it in its own, and run again.',
    );
    return problem('interrupted', message);
  }
  const loaded = await loadChat(services, document, { mayAsk: true });
  const fault = faultIn(loaded);
  return fault ? problem('setup', fault.message) : ok(loaded);
}
