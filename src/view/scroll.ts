import type { LoadedChat } from '../chat/loaded';
import { nodeAt, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';
import { ownPathOf } from '../language/spans';
import { placeOf, turnsOf } from './layout';
import type { Place } from './types';

/** The row at or before an offset of the file, and how far into it the offset is. */
export function placeAtOffset(loaded: LoadedChat, offset: number): { place: Place; fraction: number } | undefined {
  const starts = [loaded.own.chat.messagesPath, ['documents']].flatMap((list) => {
    const node = nodeAt(loaded.own.json, list);
    if (node?.type !== 'array' || !node.children?.length || node.offset > offset) return [];
    const index = Math.max(
      0,
      node.children.findLastIndex((item) => item.offset <= offset),
    );
    return [{ start: node.offset, path: [...list, index] }];
  });
  const latest = starts.sort((a, b) => b.start - a.start)[0];
  const path = latest && loaded.pathOf(latest.path);
  const place = path && placeOf(loaded.chat, path);
  if (!place) return undefined;
  const { start, end } = rangeOfRow(loaded, place)!;
  return { place, fraction: Math.min(1, Math.max(0, (offset - start) / (end - start))) };
}

/**
 * In the chat's own text, where a shared row has the range of its `$file` or `extends`. A turn runs to the end of its
 * last result. An unsaved reply stands at the end of the last turn.
 */
export function rangeOfRow(loaded: LoadedChat, { list, row }: Place): Range | undefined {
  const { chat, own } = loaded;
  const rangeAt = (path: Path): Range => rangeOf(own.json, ownPathOf(loaded, path));
  if (list === 'documents') return chat.documents[row] && rangeAt(chat.documents[row].path);
  const turns = turnsOf(chat);
  const turn = turns[row] ?? turns.at(-1);
  if (!turn) return undefined;
  const { start, end } = rangeAt(turn.path);
  const ends = turn.calls.map(({ result }) => (result ? rangeAt(result.path).end : end));
  const last = Math.max(end, ...ends);
  return { start: row < turns.length ? start : last, end: last };
}
