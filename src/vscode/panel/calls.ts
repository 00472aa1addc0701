import * as vscode from 'vscode';
import { ok, problem, type Result } from '../../common/result';
import { parseDocument, parseValue } from '../../json/parse';
import { isObject } from '../../json/value';
import type { CallDecision, CallQuestion } from '../../run/types';
import type { Decision } from '../../view/protocol';

/** Reads what the user typed into a call's card. */
export async function readDecision(decision: Decision, question: CallQuestion): Promise<Result<CallDecision>> {
  if (decision.action === 'refuse') return ok(decision);
  if (decision.action === 'answer') {
    const parsed = parseValue(decision.result);
    return ok({ action: 'answer', result: parsed === undefined ? decision.result : parsed });
  }
  if (decision.arguments === undefined) return ok({ action: 'run' });
  const { value, problems } = parseDocument(decision.arguments);
  if (problems[0])
    return problem('syntax', vscode.l10n.t('The arguments are not valid JSON. {0}', problems[0].message));
  if (!isObject(value)) return problem('syntax', vscode.l10n.t('The arguments must be a JSON object.'));
  const fault = await question.faultIn(value);
  return fault ? problem('invalid', fault) : ok({ action: 'run', arguments: value });
}
