import type { Chat } from '../chat/types';
import { rangeInString } from '../json/locate';
import { parseDocument, type JsonDocument, type Range } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import type { Json } from '../json/value';
import { sourceText } from './source-text';
import type { Source } from './sources';

/** A range of one string of the chat. For a number or the like, it covers the value as it is printed. */
export interface Place extends Range {
  path: Path;
}

/** Where a range of a source's text is in the chat. A result that is JSON inside a string gives a range of that string. */
export function placeInChat(chat: Chat, { source, start, end }: Range & { source: Source }): Place {
  const { values } = sourceText(source);
  const value = values.findLast((one) => one.start <= start) ?? values[0]!;
  const shift = (source.offset ?? 0) - value.start;
  const range = { start: Math.max(start, value.start) + shift, end: Math.min(end, value.end) + shift };
  // The paths of a chat that is a bare list of messages start at that list.
  const root = chat.messagesPath.length === 0 ? chat.root.get('messages') : chat.root;
  return descend(root, [...source.path, ...source.inner, ...value.path], range);
}

/** Follows a path up to the first string on it, and turns a range of the value at its end into a range of that string. */
function descend(root: Json | undefined, path: Path, range: Range): Place {
  const depth = path.findIndex((_, i) => typeof valueAt(root, path.slice(0, i)) === 'string');
  if (depth < 0) return { path, ...range };
  const json = parsed(valueAt(root, path.slice(0, depth)) as string);
  const inner = descend(json.value, path.slice(depth), range);
  return { path: path.slice(0, depth), ...rangeInString(json, inner.path, inner) };
}

// The claims of one answer mostly rest on one result, which is then parsed once.
let latest: JsonDocument | undefined;

function parsed(text: string): JsonDocument {
  return latest?.text === text ? latest : (latest = parseDocument(text));
}
