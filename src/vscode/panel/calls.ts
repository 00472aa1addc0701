import * as vscode from 'vscode';
import { parseDocument, parseValue } from '../../json/parse';
import { isObject } from '../../json/value';
import type { CallDecision, CallQuestion } from '../../run/types';
import type { Decision } from '../../view/protocol';
import type { QuestionView } from '../../view/types';
import { argumentsText } from '../../view/turn';

export function questionView({ call, reason }: CallQuestion): QuestionView {
  return { ordinal: call.ordinal, reason, arguments: argumentsText(call) };
}

/** Reads what the user typed into a call's card. A string says what is wrong with it. */
export function readDecision(decision: Decision): CallDecision | string {
  if (decision.action === 'refuse') return decision;
  if (decision.action === 'answer') {
    const parsed = parseValue(decision.result);
    return { action: 'answer', result: parsed === undefined ? decision.result : parsed };
  }
  if (decision.arguments === undefined) return { action: 'run' };
  const { value, problems } = parseDocument(decision.arguments);
  if (problems[0]) return vscode.l10n.t('The arguments are not valid JSON. {0}', problems[0].message);
  return isObject(value) ? { action: 'run', arguments: value } : vscode.l10n.t('The arguments must be a JSON object.');
}
