import { spend } from '../budget';
import { raise, unsupported } from '../fault';
import { formatWithBraces } from './brace-format';
import { countCharacters, indexOfOffset, search, skipSpace } from './characters';
import { characterRange, dictOf, itemsOf } from './collections';
import { escapeHtml } from './print';
import { strArgument, table, takes, type Builtin } from './signature';
import { capitalize, isLower, isUpper, pad, replace, replaceEach, split, splitLines, strip, title } from './strings';
import { join, rewrite, substring, textOf, withMarkup } from './tracing';
import { Dict, isMarkup, isStr, isTrue, plain, Sequence, toIndex, tuple, typeName } from './values';
import type { Str, Value } from './values';

type Method = Builtin<Str>;

/** Markup escapes whatever is put into it. */
function inserted(self: Str, value: Value): Str {
  return isMarkup(self) ? escapeHtml(value) : strArgument(value);
}

/** The text between optional bounds, and the index of its start. Nothing, if the bounds cross. */
function window(self: Str, start: Value, end: Value): { text: string; from: number } | undefined {
  if (start === null && end === null) return { text: textOf(self), from: 0 };
  const length = countCharacters(textOf(self));
  const resolve = (bound: Value, fallback: number): number => {
    const index = plain(bound) === null ? fallback : toIndex(bound);
    return index < 0 ? Math.max(0, index + length) : index;
  };
  const [from, to] = [resolve(start, 0), Math.min(length, resolve(end, length))];
  return from > to ? undefined : { text: textOf(characterRange(textOf(self), from, to)), from };
}

function finder(direction: 1 | -1, mustFind: boolean): Method {
  return takes('_ _? _?', (self, sought, start = null, end = null) => {
    const needle = textOf(strArgument(sought));
    const part = window(self, start, end);
    const at = part ? search(part.text, needle, direction > 0 ? 0 : part.text.length, direction) : -1;
    if (part && at >= 0) return part.from + indexOfOffset(part.text, at);
    return mustFind ? raise('ValueError', 'substring not found') : -1;
  });
}

function affixTest(method: 'startsWith' | 'endsWith'): Method {
  return takes('_ _? _?', (self, affix, start = null, end = null) => {
    const text = window(self, start, end)?.text;
    const affixes = affix instanceof Sequence && affix.type === 'tuple' ? affix.items : [affix];
    return affixes.map((one) => textOf(strArgument(one))).some((one) => (spend(one.length), text?.[method](one)));
  });
}

function partitioner(direction: 1 | -1): Method {
  return takes('_', (self, separator) => {
    const [before, after] = split(self, strArgument(separator), 1, direction) as [Str, Str?];
    const empty = substring(self, 0, 0);
    if (after === undefined) return direction > 0 ? tuple(self, empty, empty) : tuple(empty, empty, self);
    return tuple(before, substring(self, textOf(before).length, textOf(self).length - textOf(after).length), after);
  });
}

function padder(align: string): Method {
  return takes('_ _?', (self, width, filler = ' ') => {
    const fill = inserted(self, filler);
    if (countCharacters(textOf(fill)) !== 1)
      raise('TypeError', 'The fill character must be exactly one character long');
    return pad(self, toIndex(width), align, fill);
  });
}

const splitter = (direction: 1 | -1): Method =>
  takes('sep? maxsplit?', (self, sep = null, limit = -1) => new Sequence(split(self, sep, toIndex(limit), direction)));
const stripper = (sides: 'left' | 'right' | 'both'): Method =>
  takes('_?', (self, characters = null) => strip(self, characters, sides));
const rewriter = (change: (text: string) => string): Method => takes('', (self) => rewrite(self, change));
const predicate = (test: (text: string) => boolean): Method => takes('', (self) => test(textOf(self)));
const lacking = (pattern: RegExp): Method => predicate((text) => text !== '' && !pattern.test(text));

/** JavaScript has no Numeric_Type, which decides these methods for characters such as ② and 五. */
function numeralTest(name: string, undecided: RegExp): Method {
  return predicate((text) => {
    const others = text.replace(/[\p{Nd}²³¹]+/gu, '');
    if (others && !undecided.test(others)) unsupported(`${name}() on '${others.slice(0, 10)}'`);
    return text !== '' && others === '';
  });
}

function foldCase(text: string): string {
  return replaceEach(text.toLowerCase(), /\p{Changes_When_Casefolded}/gu, (character) =>
    /\p{Script=Cherokee}/u.test(character)
      ? unsupported('casefold() on Cherokee')
      : character.toUpperCase().toLowerCase(),
  );
}

function swapCase(text: string): string {
  if (text.includes('Σ')) unsupported("swapcase() on 'Σ'");
  return replaceEach(text, /[\p{Uppercase}\p{Lowercase}]/gu, (c) => (isUpper(c) ? c.toLowerCase() : c.toUpperCase()));
}

function expandTabs(self: Str, size: number): Str {
  let column = 0;
  const parts = split(self, '\t', -1).map((part, i, all) => {
    const text = textOf(part);
    const lineStart = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    column = (lineStart > 0 ? 0 : column) + countCharacters(text.slice(lineStart));
    const gap = i < all.length - 1 && size > 0 ? size - (column % size) : 0;
    column += gap;
    return pad(part, countCharacters(text) + gap, '<');
  });
  return join(parts, '', isMarkup(self));
}

export const STRING_METHODS = table<Method>({
  strip: stripper('both'),
  lstrip: stripper('left'),
  rstrip: stripper('right'),
  split: splitter(1),
  rsplit: splitter(-1),
  splitlines: takes('keepends?', (self, keepends = false) => new Sequence(splitLines(self, isTrue(keepends)))),
  partition: partitioner(1),
  rpartition: partitioner(-1),
  startswith: affixTest('startsWith'),
  endswith: affixTest('endsWith'),
  find: finder(1, false),
  rfind: finder(-1, false),
  index: finder(1, true),
  rindex: finder(-1, true),
  count: takes('_ _? _?', (self, sought, start = null, end = null) => {
    const needle = textOf(strArgument(sought));
    const part = window(self, start, end);
    return !part ? 0 : needle ? split(part.text, needle, -1).length - 1 : countCharacters(part.text) + 1;
  }),
  replace: takes('_ _ _?', (self, old, replacement, limit = -1) =>
    replace(self, strArgument(old), inserted(self, replacement), toIndex(limit)),
  ),
  removeprefix: takes('_', (self, affix) => {
    const prefix = textOf(strArgument(affix));
    return textOf(self).startsWith(prefix) ? substring(self, prefix.length) : self;
  }),
  removesuffix: takes('_', (self, affix) => {
    const suffix = textOf(strArgument(affix));
    return textOf(self).endsWith(suffix) ? substring(self, 0, textOf(self).length - suffix.length) : self;
  }),
  join: takes('_', (self, items) => {
    const parts = itemsOf(items).map((item, i) => {
      if (isStr(item) || isMarkup(self)) return inserted(self, item);
      return raise('TypeError', `sequence item ${i}: expected str instance, ${typeName(item)} found`);
    });
    return join(parts, self, isMarkup(self));
  }),
  ljust: padder('<'),
  rjust: padder('>'),
  center: padder('center'),
  zfill: takes('_', (self, width) => {
    const sign = /^[-+]/.test(textOf(self)) ? 1 : 0;
    const digits = pad(substring(self, sign), toIndex(width) - sign, '>', '0');
    return withMarkup(join([substring(self, 0, sign), digits]), isMarkup(self));
  }),
  expandtabs: takes('tabsize?', (self, size = 8) => expandTabs(self, toIndex(size))),
  lower: rewriter((text) => text.toLowerCase()),
  upper: rewriter((text) => text.toUpperCase()),
  capitalize: rewriter(capitalize),
  title: rewriter(title),
  casefold: rewriter(foldCase),
  swapcase: rewriter(swapCase),
  islower: predicate(isLower),
  isupper: predicate(isUpper),
  istitle: predicate(
    (text) => /\p{Cased}/u.test(text) && !/(?<!\p{Cased})\p{Lowercase}|\p{Cased}[\p{Uppercase}\p{Lt}]/u.test(text),
  ),
  isspace: predicate((text) => text !== '' && skipSpace(text, 0) === text.length),
  isalpha: lacking(/\P{L}/u),
  isalnum: lacking(/[^\p{L}\p{N}]/u),
  isdecimal: lacking(/\P{Nd}/u),
  isdigit: numeralTest('isdigit', /\P{No}/u),
  isnumeric: numeralTest('isnumeric', /[^\p{N}\p{Script=Han}]/u),
  isidentifier: lacking(/^[^\p{XID_Start}_]|\P{XID_Continue}/u),
  isascii: predicate((text) => !/\P{ASCII}/u.test(text)),
  isprintable: predicate((text) => !/(?! )[\p{C}\p{Z}]/u.test(text)),
  format: (self, args, keywords) => formatWithBraces(self, args, dictOf(keywords ?? [])),
  format_map: takes('_', (self, mapping) =>
    mapping instanceof Dict ? formatWithBraces(self, [], mapping) : unsupported('format_map() without a dict'),
  ),
  encode: () => unsupported('encode()'),
  translate: () => unsupported('translate()'),
  maketrans: () => unsupported('maketrans()'),
});
