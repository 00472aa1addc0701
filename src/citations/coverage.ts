import type { Chat, Message } from '../chat/types';
import { citationsOf, citedPassages } from './resolve';
import { sourceGroups, type Source } from './sources';
import { citedSources } from './support';

/** The share, from 0 to 1, of an answer's letters and digits that lie in a citation that leads somewhere. */
export function citedShare(chat: Chat, message: Message): number {
  let cited = 0;
  let total = 0;
  for (const { passage, text, citations } of citedPassages(chat, message)) {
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

/** The documents and results that none of these messages cites. */
export function unusedSources(chat: Chat, messages: readonly Message[] = chat.messages): Source[] {
  const used = new Set(citationsOf(chat, messages).flatMap(citedSources));
  return sourceGroups(chat).flatMap((group) => group.filter((source) => !used.has(source)));
}

function countLetters(text: string): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').length;
}
