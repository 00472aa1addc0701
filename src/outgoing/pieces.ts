import type { OutgoingMessage, Piece } from './types';

export function textOf(pieces: readonly Piece[]): string {
  let text = '';
  for (const piece of pieces) text += piece.text;
  return text;
}

export function joinPieces(lists: readonly Piece[][], separator: string): Piece[] {
  return lists.flatMap((pieces, i) => (i === 0 ? pieces : [{ text: separator }, ...pieces]));
}

/** Each text of a message's content. */
export function textsOf(message: OutgoingMessage): Piece[][] {
  if (message.role === 'assistant' || message.role === 'tool') return [message.content];
  return message.parts.flatMap((part) => (part.type === 'text' ? [part.pieces] : []));
}
