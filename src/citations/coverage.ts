import type { Chat, Message } from '../chat/types';
import { citedPassages } from './resolve';

/** The share, from 0 to 1, of an answer's letters and digits that lie in a citation that leads somewhere. */
export function citedShare(chat: Chat, message: Message): number {
  let cited = 0;
  let total = 0;
  for (const { passage, prose: text, citations } of citedPassages(chat, message)) {
    if (passage.kind !== 'content') continue;
    total += countLetters(text);
    let counted = 0;
    for (const { start, end, targets } of citations) {
      if (end <= counted || !targets.some(({ source }) => source)) continue;
      cited += countLetters(text.slice(Math.max(start, counted), end));
      counted = end;
    }
  }
  return total === 0 ? 0 : cited / total;
}

function countLetters(text: string): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').length;
}
