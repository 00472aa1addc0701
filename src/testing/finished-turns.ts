import { isOwn } from '../chat/joined';
import { finalAnswer } from '../chat/progress';
import { chatBefore, type ChatFile } from '../chat/read';
import type { Message, ToolCall } from '../chat/types';
import { valueAt } from '../json/path';
import { asString } from '../json/value';
import { isInvalidCallError } from '../run/plan-call';
import type { Transcript } from './transcript';

/** Each turn is checked against its own copy of the chat so far, and a test sends that much again for each. */
const MAX_TURNS = 100;

/**
 * The run that a chat ends on, as a transcript for each turn, or none if it does not end on an answer. The last turn
 * always counts. Earlier ones count as far back as a model wrote them: turns that were typed are the test's given history.
 */
export function finishedTurns(file: ChatFile): Transcript[] {
  const turns: Transcript[] = [];
  for (let chat = file.chat; finalAnswer(chat) && turns.length < MAX_TURNS;) {
    const given = chat.messages.findLastIndex(({ role }) => role === 'user') + 1;
    const question = chat.messages[given - 1];
    if (!question) break;
    const replies = chat.messages.slice(given).filter(({ role }) => role === 'assistant');
    if (turns.length > 0 && !(replies.every(isModelWritten) && isOwn(file, question.path))) break;
    const calls = replies.flatMap((reply) => reply.calls);
    const faults = new Map(calls.filter(isInvalid).map(({ ordinal }) => [ordinal, 'invalid' as const]));
    turns.unshift({ chat, given, calls, faults, requests: replies.length });
    chat = chatBefore(chat, question.index);
  }
  return turns;
}

function isModelWritten({ meta }: Message): boolean {
  return meta?.has('finish_reason') ?? false;
}

function isInvalid({ arguments: args, result }: ToolCall): boolean {
  return !args || !result || isInvalidCallError(asString(valueAt(result.content, ['error'])) ?? '');
}
