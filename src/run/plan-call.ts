import { wasInterrupted } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import type { Handler } from '../handlers/types';
import { toJsonObject, type Json, type JsonObject } from '../json/value';
import { DOCUMENT_TOOL } from '../prompt/built-in/names';
import { checkValue } from '../schemas/check-value';
import type { CallDecision, CallFault, CallQuestion, PendingCall, RunOptions } from './types';

/** `edited` holds the arguments, if a person changed them. */
type CallPlan = { edited?: JsonObject } & (
  | { action: 'run'; handler: Handler; args: JsonObject }
  | { action: 'answer'; result: Json; fault?: CallFault }
  | { action: 'leave'; reason: PendingCall['reason'] }
);

/** Settles what becomes of a call, asking a person where that is needed. Runs nothing. */
export async function planCall(chat: Chat, call: ToolCall, options: RunOptions): Promise<CallPlan> {
  if (chat.toolChoice?.kind === 'none') return { action: 'leave', reason: 'tools-off' };
  const fault = await faultIn(chat, call.name, call.arguments);
  if (fault) return errorResult(fault, 'invalid');

  const handler = await options.handlers.find(chat, call);
  const reason = reasonToAsk(call, handler, options);
  let edited: JsonObject | undefined;
  if (reason) {
    const question: CallQuestion = { call, reason, faultIn: (args) => faultIn(chat, call.name, args) };
    const decision: CallDecision = (await options.decide?.(question)) ?? { action: 'leave' };
    if (decision.action === 'leave') return { action: 'leave', reason };
    if (decision.action === 'refuse') return errorResult('The user refused this call.');
    if (decision.action === 'answer') return decision;
    edited = decision.arguments;
  }
  const faultInEdit = edited && (await faultIn(chat, call.name, edited));
  if (faultInEdit) return { ...errorResult(faultInEdit, 'invalid'), edited };
  if (!handler) return { action: 'leave', reason: 'no-handler', edited };
  if (handler.permission && !(await options.approve(handler.permission))) {
    return { action: 'leave', reason: 'not-approved', edited };
  }
  return { action: 'run', handler, args: edited ?? call.arguments!, edited };
}

function reasonToAsk(
  call: ToolCall,
  handler: Handler | undefined,
  options: RunOptions,
): CallQuestion['reason'] | undefined {
  if (!handler) return 'no-handler';
  if (wasInterrupted(call)) return 'interrupted';
  return options.review && options.decide ? 'review' : undefined;
}

/** In words for the model, which can often mend its call. */
async function faultIn(chat: Chat, name: string, args: JsonObject | undefined): Promise<string | undefined> {
  const tool = chat.tools.find((declared) => declared.name === name);
  // Command A sometimes calls the tool that its documents seem to come from.
  if (!tool && name === DOCUMENT_TOOL) return 'There are no more documents. Answer from those that you have.';
  // A history that was pasted without its tools says nothing about which exist.
  if (!tool && chat.root.has('tools')) {
    const names = chat.tools.map((declared) => declared.name).join(', ') || 'none';
    return `Unknown tool ${JSON.stringify(name)}. The tools are: ${names}.`;
  }
  if (!args) return 'The arguments are not a valid JSON object.';
  const problems = tool?.parameters ? await checkValue(tool.parameters, args) : [];
  if (problems.length === 0) return undefined;
  return `Invalid arguments for ${name}. ${problems.map(({ message }) => message).join(' ')}`;
}

/** Whether a saved result's `error` is one that `faultIn` wrote. */
export function isInvalidCallError(error: string): boolean {
  return /^(Unknown tool "|Invalid arguments for |There are no more documents\.)/.test(error);
}

function errorResult(error: string, fault?: CallFault): CallPlan {
  return { action: 'answer', result: toJsonObject({ error }), fault };
}
