import { finalAnswer } from '../chat/progress';
import type { Chat, Message, ToolCall } from '../chat/types';
import { bareText } from '../citations/resolve';
import { parseValue } from '../json/parse';
import { valueAt } from '../json/path';
import { printSpaced } from '../json/print';
import { asArray, asObject, asString, type Json, type JsonLike } from '../json/value';
import { withoutReasoning } from '../chat/reasoning';
import type { CallFault } from '../run/types';

/** What a run left behind, or one turn of it. */
export interface Transcript {
  /** The whole conversation, up to the end of the run. */
  chat: Chat;
  /** How many of its messages were there before the model was asked. */
  given: number;
  /** The run's own calls, without those that it began with. */
  calls: ToolCall[];
  /** By the call's ordinal. */
  faults: ReadonlyMap<number, CallFault>;
  requests: number;
}

/** The last answer as a user reads it: with no citation tags, and no reasoning. */
export function answerOf({ chat }: Pick<Transcript, 'chat'>): string {
  const answer = finalAnswer(chat);
  return answer ? spokenText(chat, answer) : '';
}

/** All that the assistant said to the user, including what it wrote beside its calls. */
export function allSaid({ chat, given }: Transcript): string[] {
  return chat.messages
    .slice(given)
    .flatMap((message) => (message.role === 'assistant' ? spokenText(chat, message) : []));
}

/** A call that a test can see: one of the chat's `own`, or one that the provider ran itself, such as a web search. */
export type SeenCall = Pick<ToolCall, 'name' | 'arguments' | 'result'> & { own?: ToolCall };

/** In the order in which they ran. Within one reply, the provider's calls have run before ours arrive. */
export function seenCalls({ chat, given }: Transcript): SeenCall[] {
  return chat.messages
    .slice(given)
    .flatMap(({ meta, calls }) => [
      ...(asArray(meta?.get('hosted_calls')) ?? []).map(readHostedCall),
      ...calls.map((own) => ({ name: own.name, arguments: own.arguments, result: own.result, own })),
    ]);
}

function readHostedCall(call: Json): SeenCall {
  const args = valueAt(call, ['arguments']);
  const name = asString(valueAt(call, ['name'])) ?? '';
  return { name, arguments: asObject(typeof args === 'string' ? parseValue(args) : args), result: undefined };
}

export function spokenText(chat: Chat, message: Message): string {
  const text = bareText(chat, message);
  return message.role === 'assistant' ? withoutReasoning(text) : text;
}

export function questionOf({ chat, given }: Transcript): string {
  const question = chat.messages.slice(0, given).findLast(({ role }) => role === 'user');
  return question ? spokenText(chat, question) : '';
}

export function describeCall(call: Pick<ToolCall, 'name' | 'arguments'>): string {
  return `${call.name}(${call.arguments ? printSpaced(call.arguments) : 'invalid arguments'})`;
}

/** A call as plain data, for a judge, a user's function or a report. Arguments that are not JSON are `null`. */
export function callAsData({ name, arguments: args, result }: SeenCall): JsonLike {
  return { name, arguments: args ?? null, result: result?.content };
}
