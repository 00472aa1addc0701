import { spend } from '../budget';
import { raise, unsupported } from '../fault';
import { countCharacters, SPACE } from '../python/characters';
import { characterRange, dictOf, isIterable, itemsOf, lengthOf, pairsOf, unpack } from '../python/collections';
import { sortedByKey } from '../python/compare';
import { add } from '../python/operators';
import { formatWithPercent } from '../python/percent-format';
import { ENTITIES, escapeHtml, repr, requireDefined, toStr } from '../python/print';
import { strArgument, takes, type Builtin } from '../python/signature';
import { capitalize, pad, replace, replaceEach, split, splitLines, strip } from '../python/strings';
import { concat, join, rewrite, textOf, withMarkup, Writer } from '../python/tracing';
import { Dict, isMarkup, isStr, isTrue, plain, Sequence, toIndex, typeName, Undefined } from '../python/values';
import type { Str, Value } from '../python/values';
import { indentText } from './json-options';
import { tojson } from './tojson';
import { wordwrap } from './wordwrap';

const rewriter = (change: (text: string) => string): Builtin => takes('', (value) => rewrite(toStr(value), change));
const unmarked = (value: Value): Str => withMarkup(toStr(value), false);

export function dictArgument(value: Value): Dict {
  requireDefined(value);
  return value instanceof Dict
    ? value
    : raise('AttributeError', `'${typeName(value)}' object has no attribute 'items'`);
}

/** Unlike the method, the filter starts words only after white space, hyphens and opening brackets. */
const TITLE_WORD = new RegExp(`[^-({[<${SPACE.slice(1)}+`, 'g');

function titleWord(word: string): string {
  const [first = ''] = word;
  return first.toUpperCase() + word.slice(first.length).toLowerCase();
}

function indent(value: Value, width: Value = 4, first: Value = false, blank: Value = false): Value {
  const margin = indentText(width);
  requireDefined(value);
  const lines = splitLines(strArgument(add(value, '\n')));
  const indented = lines.map((line, i) => {
    const isIndented = i === 0 ? isTrue(first) : isTrue(blank) || textOf(line) !== '';
    return isIndented ? concat([margin, line]) : line;
  });
  return join(indented, '\n', isMarkup(value));
}

function truncate(
  value: Value,
  size: Value = 255,
  killWords: Value = false,
  end: Value = '...',
  leeway: Value = null,
): Value {
  const kept = toIndex(size) - lengthOf(end);
  const slack = plain(leeway) === null ? 5 : toIndex(leeway);
  if (kept < 0 || slack < 0) raise('AssertionError', `expected length >= ${lengthOf(end)} and leeway >= 0`);
  if (lengthOf(value) <= toIndex(size) + slack) return value;
  const head = characterRange(strArgument(value), 0, kept);
  return add(isTrue(killWords) ? head : split(head, ' ', 1, -1)[0]!, end);
}

function quoteForUrl(value: Value, inQuery: boolean): Str {
  const writer = new Writer();
  writer.writeEscaped(toStr(value), inQuery ? /[^\w.~-]/gu : /[^\w.~/-]/gu, (character) => {
    if (!character.isWellFormed()) raise('UnicodeEncodeError', 'surrogates not allowed');
    if (inQuery && character === ' ') return '+';
    return Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
  });
  return writer.finish();
}

function urlencode(value: Value): Value {
  if (isStr(value) || !isIterable(value)) return quoteForUrl(value, false);
  const pairs = (value instanceof Dict ? pairsOf(value) : itemsOf(value)).map((pair) => unpack(pair, 2));
  return join(
    pairs.map((pair) =>
      join(
        pair.map((side) => quoteForUrl(side, true)),
        '=',
      ),
    ),
    '&',
  );
}

function xmlattr(value: Value, autospace: Value = true): Value {
  const present = dictArgument(value)
    .entries()
    .filter(([, member]) => plain(member) !== null && !(member instanceof Undefined));
  const attributes = present.map(([key, member]) => {
    if (/[\t-\r />=]/.test(textOf(strArgument(key)))) raise('ValueError', 'Invalid character in attribute name');
    return join([escapeHtml(key), '="', escapeHtml(member), '"']);
  });
  return join(isTrue(autospace) && attributes.length > 0 ? ['', ...attributes] : attributes, ' ');
}

function withoutDelimited(str: Str, open: string, close: string): Str {
  const writer = new Writer();
  const text = textOf(str);
  let done = 0;
  for (let start, end; (start = text.indexOf(open, done)) >= 0 && (end = text.indexOf(close, start)) >= 0;) {
    writer.writePart(str, done, start);
    done = end + close.length;
  }
  writer.writePart(str, done, text.length);
  return writer.finish();
}

const CHARACTERS = new Map([
  ['&quot;', '"'],
  ...[...ENTITIES].map(([character, entity]) => [entity, character] as const),
]);

function striptags(value: Value): Value {
  const bare = withoutDelimited(withoutDelimited(toStr(value), '<!--', '-->'), '<', '>');
  const writer = new Writer();
  writer.writeEscaped(
    join(split(bare, null, -1), ' '),
    /&[#a-z]\w{1,32};?/gi,
    (entity) => CHARACTERS.get(entity) ?? unsupported(`The entity '${entity}' in striptags`),
  );
  return writer.finish();
}

function withSortedKeys(value: Value): Value {
  spend(1);
  if (value instanceof Dict) {
    return dictOf(
      sortedByKey(value)
        .entries()
        .map(([key, member]) => [key, withSortedKeys(member)]),
    );
  }
  const isNested = value instanceof Sequence && (value.type === 'list' || value.type === 'tuple');
  return isNested ? new Sequence(value.items.map(withSortedKeys), value.type) : value;
}

function pprint(value: Value): Value {
  const line = repr(withSortedKeys(value));
  return countCharacters(textOf(line)) <= 80 ? line : unsupported('pprint of a value longer than one line');
}

export const TEXT_FILTERS: Record<string, Builtin> = {
  string: takes('', toStr),
  trim: takes('chars?', (value, characters = null) => strip(toStr(value), characters, 'both')),
  lower: rewriter((text) => text.toLowerCase()),
  upper: rewriter((text) => text.toUpperCase()),
  capitalize: rewriter(capitalize),
  title: takes('', (value) => rewrite(unmarked(value), (text) => replaceEach(text, TITLE_WORD, titleWord))),
  center: takes('width?', (value, width = 80) => pad(toStr(value), toIndex(width), 'center')),
  replace: takes('old new count?', (value, old, replacement, count = null) =>
    replace(unmarked(value), toStr(old), toStr(replacement), plain(count) === null ? -1 : toIndex(count)),
  ),
  format: (value, args, keywords) => {
    if (args.length > 0 && keywords?.size) raise('FilterArgumentError', "can't mix positional and keyword arguments");
    return formatWithPercent(toStr(value), keywords?.size ? dictOf(keywords) : new Sequence(args, 'tuple'));
  },
  indent: takes('width? first? blank?', indent),
  truncate: takes('length? killwords? end? leeway?', truncate),
  wordcount: takes(
    '',
    (value) => replaceEach(textOf(toStr(value)), /[\p{L}\p{N}_]+/gu, () => '_').split('_').length - 1,
  ),
  wordwrap,
  safe: takes('', (value) => withMarkup(toStr(value), true)),
  escape: takes('', escapeHtml),
  e: takes('', escapeHtml),
  forceescape: takes('', (value) => escapeHtml(unmarked(value))),
  striptags: takes('', striptags),
  urlencode: takes('', urlencode),
  xmlattr: takes('autospace?', xmlattr),
  pprint: takes('', pprint),
  tojson,
  urlize: () => unsupported("The 'urlize' filter"),
};
