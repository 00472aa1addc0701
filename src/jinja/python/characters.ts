// Python counts code points where JavaScript counts UTF-16 units, and has its own idea of white space.
import { countAtOrBelow } from '../../common/sorted';
import { spend, spendOnText } from '../budget';

export const SPACE = '[\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]';
const ONE_SPACE = new RegExp(SPACE, 'y');

export function isSpaceAt(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  if (code < 0x85) return code <= 32 && (code >= 28 || (code >= 9 && code <= 13));
  ONE_SPACE.lastIndex = offset;
  return ONE_SPACE.test(text);
}

export function skipSpace(text: string, offset: number): number {
  for (; offset < text.length && isSpaceAt(text, offset); offset++) spend(1);
  return offset;
}

export function skipSpaceBack(text: string, offset: number): number {
  for (; offset > 0 && isSpaceAt(text, offset - 1); offset--) spend(1);
  return offset;
}

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** The surrogate pairs of one text: where each starts in code points and in UTF-16 units. */
interface Pairs {
  text: string;
  indexes: number[];
  offsets: number[];
}

// A template that walks a text by index asks about the same text many times.
let lastPairs: Pairs = { text: '', indexes: [], offsets: [] };

function pairsIn(text: string): Pairs {
  spendOnText(text);
  if (text === lastPairs.text) return lastPairs;
  const pairs: Pairs = { text, indexes: [], offsets: [] };
  for (PAIR.lastIndex = 0; PAIR.test(text); spend(1)) {
    pairs.indexes.push(PAIR.lastIndex - 2 - pairs.offsets.length);
    pairs.offsets.push(PAIR.lastIndex - 2);
  }
  return (lastPairs = pairs);
}

export function countCharacters(text: string): number {
  return text.length - pairsIn(text).offsets.length;
}

export function offsetOfIndex(text: string, index: number): number {
  return index + countAtOrBelow(pairsIn(text).indexes, index - 1);
}

export function indexOfOffset(text: string, offset: number): number {
  return offset - countAtOrBelow(pairsIn(text).offsets, offset - 1);
}

/** Orders by code point, which puts emoji after every character of the basic plane. */
export function compareTexts(a: string, b: string): number {
  let i = 0;
  for (; i < a.length && a.charCodeAt(i) === b.charCodeAt(i); i++) spend(1);
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

const NATIVE_NEEDLE_LENGTH = 16;

/** `indexOf`, or `lastIndexOf` going backwards. Those cannot be stopped, and a long needle can make them quadratic. */
export function search(text: string, needle: string, from: number, direction: 1 | -1 = 1): number {
  const head = needle.slice(0, NATIVE_NEEDLE_LENGTH);
  for (let at = from; at >= 0; at += direction) {
    const found = direction > 0 ? text.indexOf(head, at) : text.lastIndexOf(head, at);
    spend(1 + (((found < 0 ? text.length : Math.abs(found - at)) + needle.length) >> 5));
    if (found < 0 || head.length === needle.length || text.startsWith(needle, found)) return found;
    at = found;
  }
  return -1;
}
