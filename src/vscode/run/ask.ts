import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { ToolCall } from '../../chat/types';
import { fingerprint } from '../../common/fingerprint';
import { parseValue } from '../../json/parse';
import { printSpaced } from '../../json/print';
import type { CallDecision, CallQuestion } from '../../run/types';
import { visible } from '../../trust/permission';
import { chatNameOf } from '../files/chat-names';
import { asPlainText } from '../notify';
import type { ActiveRun, RunState } from './types';

const MAX_SHOWN = 400;
// A second input box would close the first, so two files' questions take turns.
const oneAtATime = pLimit(1);

/** Puts the question into the run's state, where the pages that show the run find it. */
export function askInPage(
  question: CallQuestion,
  { state, announce }: ActiveRun,
  onAsked: (state: RunState) => void,
): Promise<CallDecision> {
  return new Promise((resolve) => {
    const answer = (decision: CallDecision): void => {
      state.question = undefined;
      resolve(decision);
      announce();
    };
    const { call } = question;
    const id = fingerprint(printSpaced([state.uri.toString(), call.id ?? null, call.name, call.arguments ?? null]));
    state.question = { ...question, id, answer };
    announce();
    onAsked(state);
  });
}

/** How a run that no page started asks about a call. Escape leaves it pending. */
export function askInDialog({ call, reason }: CallQuestion, run: ActiveRun): Promise<CallDecision> {
  return oneAtATime((): CallDecision | Promise<CallDecision> => {
    if (run.signal.aborted) return { action: 'leave' };
    return reason === 'no-handler' ? askForResult(call, run) : askWhetherToRun(call, reason, run);
  });
}

async function askForResult(call: ToolCall, { state, signal }: ActiveRun): Promise<CallDecision> {
  const stopped = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => stopped.cancel());
  const text = await vscode.window.showInputBox(
    {
      title: vscode.l10n.t('{0}: result of {1}', chatNameOf(state.uri), visible(call.name)),
      prompt: asPlainText(describe(call)),
      placeHolder: vscode.l10n.t('What the tool returns, as JSON or plain text'),
      ignoreFocusOut: true,
      validateInput: (typed) =>
        /^\s*[[{]/.test(typed) && parseValue(typed) === undefined
          ? {
              message: vscode.l10n.t('This is not valid JSON, so it will be kept as text.'),
              severity: vscode.InputBoxValidationSeverity.Warning,
            }
          : undefined,
    },
    stopped.token,
  );
  if (text === undefined) return { action: 'leave' };
  const value = parseValue(text);
  return { action: 'answer', result: value === undefined ? text : value };
}

async function askWhetherToRun(call: ToolCall, reason: CallQuestion['reason'], run: ActiveRun): Promise<CallDecision> {
  const file = chatNameOf(run.state.uri);
  const [question, go] =
    reason === 'interrupted'
      ? [
          vscode.l10n.t('A call in {0} was interrupted, and may have had its effect already.', file),
          vscode.l10n.t('Run It Again'),
        ]
      : [vscode.l10n.t('Run this call in {0}?', file), vscode.l10n.t('Run')];
  const enter = vscode.l10n.t('Enter Its Result');
  // The first button takes Enter, so it is the one that repeats nothing.
  const chosen = await vscode.window.showWarningMessage(question, { modal: true, detail: describe(call) }, enter, go);
  if (chosen === enter) return askForResult(call, run);
  return { action: chosen === go ? 'run' : 'leave' };
}

function describe(call: ToolCall): string {
  const text = `${call.name} ${printSpaced(call.arguments ?? null)}`;
  return visible(text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text);
}
