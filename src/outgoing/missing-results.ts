import { pendingCalls, wasInterrupted } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { printAsText } from '../json/print';
import type { Adjustments } from './adjustments';
import type { OutgoingCall, OutgoingMessage, OutgoingResult } from './types';

/**
 * Answers each call that the chat went on without, as when a run is stopped and the user writes again. APIs refuse such
 * a history, and a template without ids would pair the later results with the wrong calls.
 */
export function withMissingResults(
  chat: Chat,
  messages: OutgoingMessage[],
  adjustments: Adjustments,
): OutgoingMessage[] {
  if (chat.calls.every(({ result }) => result)) return messages;
  const pending = new Set(pendingCalls(chat));
  const isMissing = ({ source }: OutgoingCall): boolean => !source.result && !pending.has(source);
  const complete: OutgoingMessage[] = [];
  /** Those of the latest turn, with the first on top. */
  let missing: OutgoingCall[] = [];
  const answerUpTo = (ordinal: number): void => {
    while (missing.length > 0 && missing.at(-1)!.source.ordinal < ordinal) {
      const call = missing.pop()!;
      complete.push(standIn(call));
      adjustments.content(call.source.path, 'An earlier call has no result, so it was sent with one that says so.');
    }
  };
  for (const message of messages) {
    if (message.role !== 'tool') answerUpTo(Infinity);
    else if (message.source.answers) answerUpTo(message.source.answers.ordinal);
    // A result that answers no call probably has a mistyped id, and its call did run.
    else missing.pop();
    complete.push(message);
    if (message.role === 'assistant') missing = message.calls.filter(isMissing).reverse();
  }
  answerUpTo(Infinity);
  return complete;
}

function standIn({ source: call, id, name }: OutgoingCall): OutgoingResult {
  const content = new Map([['error', whyMissing(call)]]);
  return {
    role: 'tool',
    // It answers no call of the file, so it is no source to cite.
    source: { ...call.message, role: 'tool', path: call.path, raw: new Map(), content, passages: [], calls: [] },
    id,
    name,
    content: [{ text: printAsText(content) }],
    media: [],
  };
}

function whyMissing(call: ToolCall): string {
  return wasInterrupted(call) ? 'The call was interrupted, and may have had its effect.' : 'The call was not run.';
}
