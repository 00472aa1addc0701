import { finalAnswer } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { bareText } from '../citations/resolve';
import { printSpaced } from '../json/print';

/** What a run left behind. `calls` are its own, without those that the test began with. */
export interface Transcript {
  chat: Chat;
  calls: ToolCall[];
  requests: number;
}

export function answerOf({ chat }: Pick<Transcript, 'chat'>): string {
  const answer = finalAnswer(chat);
  return answer ? bareText(chat, answer) : '';
}

export function describeCall(call: ToolCall): string {
  return `${call.name}(${call.arguments ? printSpaced(call.arguments) : 'invalid arguments'})`;
}
