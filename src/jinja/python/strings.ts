// The algorithms behind string methods and filters.
import { allowItems, allowText, spend } from '../budget';
import { raise, unsupported } from '../fault';
import { countCharacters, isSpaceAt, search, skipSpace, skipSpaceBack } from './characters';
import { each } from './collections';
import { strArgument } from './signature';
import { concat, join, substring, textOf, withMarkup, Writer } from './tracing';
import { isMarkup, plain, type Str, type Value } from './values';

export function repeat(str: Str, count: number): Str {
  if (count <= 0 || textOf(str) === '') return withMarkup('', isMarkup(str));
  allowText(textOf(str).length * count);
  if (typeof str === 'string') return str.repeat(count);
  const half = repeat(str, Math.floor(count / 2));
  return withMarkup(concat([half, half, count % 2 ? str : '']), str.isMarkup);
}

export function strip(str: Str, characters: Value, sides: 'left' | 'right' | 'both'): Str {
  const text = textOf(str);
  let from = 0;
  let to = text.length;
  if (plain(characters) === null) {
    if (sides !== 'right') from = skipSpace(text, 0);
    if (sides !== 'left' && from < to) to = skipSpaceBack(text, to);
    return substring(str, from, to);
  }
  const unwanted = textOf(strArgument(characters));
  const isUnwanted = (start: number, width: number): boolean =>
    search(unwanted, text.slice(start, start + width), 0) >= 0;
  const widthAt = (offset: number): number => (text.codePointAt(offset)! > 0xffff ? 2 : 1);
  while (sides !== 'right' && from < to && isUnwanted(from, widthAt(from))) from += widthAt(from);
  while (sides !== 'left' && from < to && isUnwanted(to - widthAt(to - 2), widthAt(to - 2))) to -= widthAt(to - 2);
  return substring(str, from, to);
}

/** `limit` is the most cuts to make; negative for no limit. A direction of -1 cuts from the right. */
export function split(str: Str, separator: Value, limit: number, direction: 1 | -1 = 1): Str[] {
  if (plain(separator) === null) return splitAtSpace(str, limit, direction);
  const text = textOf(str);
  const needle = textOf(strArgument(separator));
  if (needle === '') raise('ValueError', 'empty separator');
  const parts: Str[] = [];
  let from = 0;
  let to = text.length;
  while (parts.length !== limit) {
    const at = search(text, needle, direction > 0 ? from : to - needle.length, direction);
    if (at < 0) break;
    allowItems(parts.push(direction > 0 ? substring(str, from, at) : substring(str, at + needle.length, to)));
    if (direction > 0) from = at + needle.length;
    else to = at;
  }
  parts.push(substring(str, from, to));
  return direction > 0 ? parts : parts.reverse();
}

function splitAtSpace(str: Str, limit: number, direction: 1 | -1): Str[] {
  const text = textOf(str);
  const [skip, first, last] = direction > 0 ? [skipSpace, 0, text.length] : [skipSpaceBack, text.length, 0];
  const parts: Str[] = [];
  for (let at = skip(text, first); at !== last; at = skip(text, at)) {
    const start = at;
    if (parts.length === limit) at = last;
    for (; at !== last && !isSpaceAt(text, direction > 0 ? at : at - 1); at += direction) spend(1);
    allowItems(parts.push(substring(str, Math.min(start, at), Math.max(start, at))));
  }
  return direction > 0 ? parts : parts.reverse();
}

// eslint-disable-next-line no-control-regex -- Python ends a line at each of these.
const LINE_END = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;

export function splitLines(str: Str, keepsEnds = false): Str[] {
  const lines: Str[] = [];
  let from = 0;
  for (const { 0: end, index } of textOf(str).matchAll(LINE_END)) {
    spend(1);
    allowItems(lines.push(substring(str, from, keepsEnds ? index + end.length : index)));
    from = index + end.length;
  }
  if (from < textOf(str).length) lines.push(substring(str, from));
  return lines;
}

export function replace(str: Str, old: Str, replacement: Str, limit: number): Str {
  if (textOf(old) !== '') {
    const parts = split(str, old, limit);
    return parts.length === 1 ? str : join(parts, replacement, isMarkup(str));
  }
  const writer = new Writer();
  for (const character of each(str)) {
    if (limit-- !== 0) writer.write(replacement);
    else limit = 0;
    writer.write(character as Str);
  }
  if (limit !== 0) writer.write(replacement);
  return writer.finish(isMarkup(str));
}

/** `^` leaves an odd space on the right, as formats do; `center` follows the rule of Python's method. */
export function pad(str: Str, width: number, align: string, fill: Str = ' '): Str {
  const room = width - countCharacters(textOf(str));
  if (room <= 0) return str;
  const half = Math.floor(room / 2) + (align === 'center' ? room & width & 1 : 0);
  const left = align === '<' ? 0 : align === '>' ? room : half;
  return join([repeat(fill, left), str, repeat(fill, room - left)], '', isMarkup(str));
}

/** Title case is upper case but for digraphs, ligatures, Georgian and Greek with an iota below. */
export function capitalize(word: string): string {
  spend(1);
  const [first = ''] = word;
  if (/[\u01c4-\u01cc\u01f1-\u01f3\u0149\u1f80-\u1fff]/.test(first)) unsupported(`Title case for '${first}'`);
  const [head = '', ...tail] = /[\u10d0-\u10ff]/.test(first) ? first : first.toUpperCase();
  return head + tail.join('').toLowerCase() + word.toLowerCase().slice(first.toLowerCase().length);
}

export function title(text: string): string {
  return replaceEach(text, /\p{Cased}+/gu, capitalize);
}

/** Like `replace` with a function, which finds every match before it calls back and so cannot be stopped. */
export function replaceEach(text: string, pattern: RegExp, change: (found: string) => string): string {
  const writer = new Writer();
  writer.writeEscaped(text, pattern, change);
  return textOf(writer.finish());
}

export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}
