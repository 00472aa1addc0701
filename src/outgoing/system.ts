// System messages, for an API that has only one place for them: before the conversation.
import type { Adjustments } from './adjustments';
import { joinPieces, textsOf } from './pieces';
import type { OutgoingMessage } from './types';

export function withOneSystemMessage(messages: OutgoingMessage[], adjustments: Adjustments): OutgoingMessage[] {
  const system = messages.filter(({ role }) => role === 'system');
  if (system.length < 2) return messages;
  noteMovedSystem(messages, adjustments);
  const pieces = joinPieces(system.flatMap(textsOf), '\n\n');
  const rest = messages.filter(({ role }) => role !== 'system');
  return [{ role: 'system', source: system[0]!.source, parts: [{ type: 'text', pieces }] }, ...rest];
}

/** A system message from the middle of a chat means something else at the start, where it also covers earlier turns. */
export function noteMovedSystem(
  messages: readonly OutgoingMessage[],
  adjustments: Adjustments,
  isMoved: (message: OutgoingMessage) => boolean = () => true,
): void {
  const firstTurn = messages.findIndex(({ role }) => role !== 'system');
  for (const message of firstTurn < 0 ? [] : messages.slice(firstTurn)) {
    if (message.role !== 'system' || !message.source || !isMoved(message)) continue;
    adjustments.content(
      message.source.path,
      'A later system message was moved to the start, since this model takes none at that place.',
    );
  }
}
