import type { Piece } from './types';

export function textOf(pieces: readonly Piece[]): string {
  return pieces.map(({ text }) => text).join('');
}

export function joinPieces(lists: readonly Piece[][], separator: string): Piece[] {
  return lists.flatMap((pieces, i) => (i === 0 ? pieces : [{ text: separator }, ...pieces]));
}
