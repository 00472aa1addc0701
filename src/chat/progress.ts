import { asArray, type Json } from '../json/value';
import type { Chat, Message, Passage, ToolCall } from './types';

/** The calls of the last turn that have no result yet. */
export function pendingCalls(chat: Chat): ToolCall[] {
  const turn = chat.messages.findLast((message) => message.role !== 'tool');
  return turn?.calls.filter((call) => !call.result) ?? [];
}

/** The answer that the chat ends on, if it is finished. */
export function finalAnswer(chat: Chat): Message | undefined {
  const last = chat.messages.at(-1);
  return last?.role === 'assistant' && last.calls.length === 0 && !openMessage(chat) && !isPaused(last)
    ? last
    : undefined;
}

/** The provider broke off a long turn of its own tools. The turn goes on when the chat is sent again as it is. */
export function isPaused(message: Message | undefined): boolean {
  return message?.meta?.get('finish_reason') === 'paused';
}

/** The last message, if it is an assistant's that the model is to continue. */
export function openMessage(chat: Chat): Message | undefined {
  const last = chat.messages.at(-1);
  const hasEnded = last?.meta?.get('finish_reason') === 'stop';
  const isOpen = last?.prefix || (chat.root.get('continue_final_message') === true && !hasEnded);
  return last?.role === 'assistant' && isOpen ? last : undefined;
}

/** A real call that began and left no result may have had its effect already. */
export function wasInterrupted(call: ToolCall): boolean {
  return !call.result && call.id !== undefined && startedIds(call.message).includes(call.id);
}

export function startedIds(message: Message): string[] {
  return asArray(message.meta?.get('started'))?.filter((id) => typeof id === 'string') ?? [];
}

/** Whether a person typed the call's result or refused the call, so that no handler gave the result. */
export function wasAnsweredByUser({ id, message }: ToolCall): boolean {
  return idsUnder(message, 'answered').includes(id ?? null);
}

/** Whether a person changed the call's arguments, so that they are not the model's. */
export function wasEditedByUser({ id, message }: ToolCall): boolean {
  return idsUnder(message, 'edited').includes(id ?? null);
}

export function idsUnder({ meta }: Message, key: 'answered' | 'edited'): Json[] {
  return asArray(meta?.get(key)) ?? [];
}

/** All of a message's prose of one kind, as written. */
export function proseOf(message: Message, kind: Passage['kind'] = 'content'): string {
  return message.passages.map((passage) => (passage.kind === kind ? passage.text : '')).join('');
}

/** Nine letters and digits, the one form that every provider accepts. */
export function mintCallId(ordinal: number, taken: ReadonlySet<string | undefined>): string {
  for (let n = ordinal; ; n++) {
    const id = `call${String(n).padStart(5, '0')}`;
    if (!taken.has(id)) return id;
  }
}

/** Whether the file has a question. One without is no conversation or test by itself, though it may be a base. */
export function hasQuestion({ root, messages }: Chat): boolean {
  return root.has('cases') || messages.some(({ role }) => role === 'user');
}
