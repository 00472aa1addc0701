import { getLocation } from 'jsonc-parser';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';

/** Where completion was asked for, in a text that is likely to be half typed. */
export interface Cursor {
  /** To the object if a key is being written, else to the value. */
  path: Path;
  isKey: boolean;
  /** The token that a completion replaces, quotes included. */
  range: Range;
  hasColon: boolean;
}

export function cursorAt(text: string, offset: number): Cursor {
  const { path, isAtPropertyKey: isKey, previousNode: node } = getLocation(text, offset);
  const isInToken = node && node.offset <= offset && offset <= node.offset + node.length;
  const word = /[\w-]*$/.exec(text.slice(Math.max(0, offset - 100), offset))![0];
  const range = isInToken
    ? { start: node.offset, end: node.offset + node.length }
    : { start: offset - word.length, end: offset };
  // A string that is not closed yet takes in the rest of its line.
  const token = text.slice(range.start, range.end);
  if (token.startsWith('"') && (token.length === 1 || !token.endsWith('"'))) range.end = offset;
  return {
    path: isKey ? path.slice(0, -1) : path,
    isKey,
    range,
    hasColon: /^\s*:/.test(text.slice(range.end, range.end + 100)),
  };
}
