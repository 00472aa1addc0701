import type { ChatFile } from '../chat/read';
import { nodeAt, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import { placeOf, turnsOf } from './layout';
import type { Place } from './types';

/** The row at or before an offset of the file, and how far into it the offset is. */
export function placeAtOffset(file: ChatFile, offset: number): { place: Place; fraction: number } | undefined {
  const starts = [file.chat.messagesPath, ['documents']].flatMap((list) => {
    const node = nodeAt(file.json, list);
    if (node?.type !== 'array' || !node.children?.length || node.offset > offset) return [];
    const index = Math.max(
      0,
      node.children.findLastIndex((item) => item.offset <= offset),
    );
    return [{ start: node.offset, path: [...list, index] }];
  });
  const latest = starts.sort((a, b) => b.start - a.start)[0];
  const place = latest && placeOf(file.chat, latest.path);
  if (!place) return undefined;
  const { start, end } = rangeOfRow(file, place)!;
  return { place, fraction: Math.min(1, Math.max(0, (offset - start) / (end - start))) };
}

/** A turn runs to the end of its last result. An unsaved reply stands at the end of the last turn. */
export function rangeOfRow({ json, chat }: ChatFile, { list, row }: Place): Range | undefined {
  if (list === 'documents') return chat.documents[row] && rangeOf(json, chat.documents[row].path);
  const turns = turnsOf(chat);
  const turn = turns[row] ?? turns.at(-1);
  if (!turn) return undefined;
  const { start, end } = rangeOf(json, turn.path);
  const ends = turn.calls.map(({ result }) => (result ? rangeOf(json, result.path).end : end));
  const last = Math.max(end, ...ends);
  return { start: row < turns.length ? start : last, end: last };
}
