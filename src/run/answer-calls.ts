import pLimit from 'p-limit';
import type { ChatChange } from '../chat/change';
import { mintCallId, pendingCalls, startedIds } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { ok } from '../common/result';
import type { HandlerOutcome } from '../handlers/types';
import { untilAborted } from '../http/until-aborted';
import type { Path } from '../json/path';
import { toJsonObject, type Json } from '../json/value';
import { merge } from './merge';
import { planCall } from './plan-call';
import type { RunState } from './state';
import type { PendingCall, RunEvent, RunOptions } from './types';

const MAX_PARALLEL_CALLS = 8;

/** Calls finish in any order, so each change is worked out only when its turn comes, on the chat as it is then. */
type CallStep = RunEvent | ((chat: Chat) => ChatChange);

/** Why some of a turn's calls still have no result. */
interface Unanswered {
  pending: PendingCall[];
  /** A message for each handler that could not start. */
  cannotStart: string[];
}

/** Answers the last turn's calls, several at once. */
export async function* answerCalls(run: RunState, options: RunOptions): AsyncGenerator<RunEvent, Unanswered> {
  for (const event of giveDistinctIds(run)) yield event;
  const { chat } = run;
  const left: PendingCall[] = [];
  const cannotStart = new Set<string>();
  const oneQuestionAtATime = pLimit(1);
  const { signal } = options;

  async function* answer(call: ToolCall): AsyncGenerator<CallStep, void> {
    const unmasked = run.unmaskedArguments.get(call.ordinal);
    const asWritten = unmasked ? { ...call, arguments: unmasked } : call;
    const planning = oneQuestionAtATime(() => (signal.aborted ? undefined : planCall(chat, asWritten, options)));
    const plan = await untilAborted(planning, signal);
    if (!plan) return;
    const { edited } = plan;
    if (edited) yield () => setOnCall(call, [...call.functionPath, 'arguments'], edited);
    if (plan.action === 'leave') return void left.push({ call, reason: plan.reason });
    if (signal.aborted && plan.action === 'run') return;
    if (plan.action === 'run' && plan.handler.hasEffects) yield (now) => markStarted(now, call, true);
    yield { type: 'call-started', call };
    const start = performance.now();
    let outcome: HandlerOutcome;
    try {
      outcome =
        plan.action === 'run' ? await plan.handler.run(plan.args, signal) : ok({ result: plan.result, crashed: false });
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    if (!outcome.ok) {
      cannotStart.add(`The handler for "${call.name}" cannot start, so its call is still pending. ${outcome.message}`);
      // Nothing was run, so the next run need not ask before it tries again.
      if (plan.action === 'run' && plan.handler.hasEffects) yield (now) => markStarted(now, call, false);
      return;
    }
    const { result, crashed } = outcome.value;
    const fault = plan.action === 'answer' ? plan.fault : crashed ? 'crashed' : undefined;
    const ms = performance.now() - start;
    yield (now) => insertResult(now, call, result);
    yield { type: 'call-finished', call, result, ms, fault };
  }

  const lanes = chat.root.get('parallel_tool_calls') === false ? 1 : MAX_PARALLEL_CALLS;
  for await (const step of merge(pendingCalls(chat).map(answer), lanes)) {
    yield typeof step === 'function' ? run.change(step(run.chat)) : step;
  }
  return { pending: left.sort((a, b) => a.call.ordinal - b.call.ordinal), cannotStart: [...cannotStart] };
}

/** Results may be saved out of order, and only an id then ties each to its call. */
function* giveDistinctIds(run: RunState): Generator<RunEvent> {
  const taken = new Set(run.chat.calls.map(({ id }) => id));
  for (const call of pendingCalls(run.chat)) {
    if (call.id !== undefined && call.message.calls.find(({ id }) => id === call.id) === call) continue;
    const id = mintCallId(call.ordinal, taken);
    taken.add(id);
    yield run.change(setOnCall(call, [...call.path, 'id'], id));
  }
}

function setOnCall({ message }: ToolCall, path: Path, value: Json): ChatChange {
  return { type: 'set', index: message.index, path: path.slice(message.path.length), value };
}

function markStarted(chat: Chat, call: ToolCall, isStarted: boolean): ChatChange {
  const { message } = chat.calls[call.ordinal]!;
  const others = startedIds(message).filter((id) => id !== call.id);
  const value = isStarted ? [...others, call.id!] : others;
  return { type: 'set', index: message.index, path: ['meta', 'started'], value };
}

function insertResult(chat: Chat, { ordinal, id, name }: ToolCall, content: Json): ChatChange {
  const { message } = chat.calls[ordinal]!;
  const earlier = message.calls.filter((call) => call.ordinal < ordinal);
  const after = earlier.reduce((last, { result }) => Math.max(last, result?.index ?? 0), message.index);
  return { type: 'insert', index: after + 1, message: toJsonObject({ role: 'tool', tool_call_id: id, name, content }) };
}
