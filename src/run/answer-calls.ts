import type { ChatChange } from '../chat/change';
import { idsUnder, mintCallId, pendingCalls } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { ok } from '../common/result';
import type { HandlerOutcome } from '../handlers/types';
import { untilAborted } from '../http/until-aborted';
import type { Path } from '../json/path';
import type { Json } from '../json/value';
import { merge } from './merge';
import { planCall } from './plan-call';
import type { RunState } from './state';
import { TurnChanges } from './turn-changes';
import type { PendingCall, RunEvent, RunOptions } from './types';

const MAX_PARALLEL_CALLS = 8;

/** Calls finish in any order, so each change is worked out only just before it is applied. */
type CallStep = RunEvent | (() => ChatChange | undefined);

/** Why some of a turn's calls still have no result. */
interface Unanswered {
  pending: PendingCall[];
  /** A message for each handler that could not start. */
  cannotStart: string[];
}

/** What the calls of one turn share while they are answered. */
interface Answering {
  run: RunState;
  /** As it was before any of them had a result. */
  chat: Chat;
  options: RunOptions;
  turn: TurnChanges;
  /** Planning a call may ask the user, so each call is planned after the one before it. */
  lastPlanning: Promise<unknown>;
  left: PendingCall[];
  cannotStart: Set<string>;
}

/** Answers the last turn's calls, several at once. */
export async function* answerCalls(run: RunState, options: RunOptions): AsyncGenerator<RunEvent, Unanswered> {
  for (const event of giveDistinctIds(run)) yield event;
  const { chat } = run;
  const calls = pendingCalls(chat);
  const turn = new TurnChanges(chat, calls[0]!.message);
  const left: PendingCall[] = [];
  const cannotStart = new Set<string>();
  const answering = { run, chat, options, turn, lastPlanning: Promise.resolve(), left, cannotStart };

  const lanes = chat.root.get('parallel_tool_calls') === false ? 1 : MAX_PARALLEL_CALLS;
  for await (const step of merge(
    calls.map((call) => answer(call, answering)),
    lanes,
  )) {
    if (typeof step !== 'function') {
      yield step;
      continue;
    }
    const change = step();
    if (change) yield run.change(change);
  }
  const correction = turn.takeUnusedMarksBack();
  if (correction) yield run.change(correction);
  return { pending: left.sort((a, b) => a.call.ordinal - b.call.ordinal), cannotStart: [...cannotStart] };
}

async function* answer(call: ToolCall, answering: Answering): AsyncGenerator<CallStep, void> {
  const { run, chat, options, turn, left, cannotStart } = answering;
  const { signal } = options;
  const unmasked = run.unmaskedArguments.get(call.ordinal);
  const asWritten = unmasked ? { ...call, arguments: unmasked } : call;
  const planning = answering.lastPlanning.then(() => (signal.aborted ? undefined : planCall(chat, asWritten, options)));
  answering.lastPlanning = planning.catch(() => undefined);
  const plan = await untilAborted(planning, signal);
  if (!plan) return;
  const { edited } = plan;
  if (edited) yield () => setOnCall(call, [...call.functionPath, 'arguments'], edited);
  if (edited) yield () => noteUsersPart(run.chat, call, 'edited');
  if (plan.action === 'answer' && !plan.fault) yield () => noteUsersPart(run.chat, call, 'answered');
  if (plan.action === 'leave') return void left.push({ call, reason: plan.reason });
  if (signal.aborted && plan.action === 'run') return;
  if (plan.action === 'run' && plan.handler.hasEffects) yield () => turn.markStarted(call);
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
    if (plan.action === 'run' && plan.handler.hasEffects) yield () => turn.takeMarkBack(call);
    return;
  }
  const { result, crashed } = outcome.value;
  const fault = plan.action === 'answer' ? plan.fault : crashed ? 'crashed' : undefined;
  const ms = performance.now() - start;
  yield () => turn.insertResult(call, result);
  yield { type: 'call-finished', call, result, ms, fault };
}

/** Results may be saved out of order, and only an id then ties each to its call. */
function* giveDistinctIds(run: RunState): Generator<RunEvent> {
  const taken = new Set(run.chat.calls.map(({ id }) => id));
  const calls = pendingCalls(run.chat);
  const firstById = new Map(calls[0]!.message.calls.toReversed().map((call) => [call.id, call]));
  for (const call of calls) {
    if (call.id !== undefined && firstById.get(call.id) === call) continue;
    const id = mintCallId(call.ordinal, taken);
    taken.add(id);
    yield run.change(setOnCall(call, [...call.path, 'id'], id));
  }
}

function setOnCall({ message }: ToolCall, path: Path, value: Json): ChatChange {
  return { type: 'set', index: message.index, path: path.slice(message.path.length), value };
}

/** A test that is made from the run must not expect the model, or a handler, to do what a person did. */
function noteUsersPart(chat: Chat, { ordinal, id }: ToolCall, key: 'answered' | 'edited'): ChatChange {
  const { message } = chat.calls[ordinal]!;
  return { type: 'set', index: message.index, path: ['meta', key], value: [...idsUnder(message, key), id!] };
}
