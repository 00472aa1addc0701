// Wraps lines where Python's textwrap does.
import { spend } from '../budget';
import { raise } from '../fault';
import { countCharacters, offsetOfIndex, skipSpace } from '../python/characters';
import { requireDefined } from '../python/print';
import { strArgument, takes } from '../python/signature';
import { splitLines } from '../python/strings';
import { join, substring, textOf } from '../python/tracing';
import { isStr, isTrue, plain, toIndex, typeName, type Str, type Value } from '../python/values';

const BLANK = String.raw`[\t-\r ]`;
const LETTER = String.raw`[\p{L}\p{Nl}\p{No}_]`;
const DASH = String.raw`(?<=[\p{L}\p{N}_!"'&.,?])-{2,}(?=[\p{L}\p{N}_])`;
const HYPHEN = `-(?<=${LETTER}{2}-|${LETTER}-${LETTER}-)(?=${LETTER}-?${LETTER})`;
const WORDS = String.raw`${BLANK}+|[^\t-\r ]+`;
const WORD_PARTS = String.raw`${BLANK}+|${DASH}|[^\t-\r ]+?(?:${HYPHEN}|(?=${BLANK}|$|${DASH}))`;

interface Rules {
  width: number;
  breaksWords: boolean;
  breaksAtHyphens: boolean;
}

export const wordwrap = takes(
  'width? break_long_words? wrapstring? break_on_hyphens?',
  (value, width = 79, breaksWords = true, wrapString = null, breaksAtHyphens = true): Value => {
    requireDefined(value);
    if (!isStr(value)) raise('AttributeError', `'${typeName(value)}' object has no attribute 'splitlines'`);
    const separator = plain(wrapString) === null ? '\n' : strArgument(wrapString);
    const rules = { width: toIndex(width), breaksWords: isTrue(breaksWords), breaksAtHyphens: isTrue(breaksAtHyphens) };
    return join(
      splitLines(value).map((paragraph) => join(wrap(paragraph, rules), separator)),
      separator,
    );
  },
);

function wrap(paragraph: Str, rules: Rules): Str[] {
  if (rules.width <= 0) raise('ValueError', `invalid width ${rules.width} (must be > 0)`);
  const pattern = new RegExp(rules.breaksAtHyphens ? WORD_PARTS : WORDS, 'gu');
  const pending = Array.from(textOf(paragraph).matchAll(pattern), ([chunk]) => (spend(1), chunk)).reverse();
  const isBlank = (chunk: string): boolean => skipSpace(chunk, 0) === chunk.length;
  const lines: Str[] = [];
  for (let offset = 0; pending.length > 0;) {
    if (lines.length > 0 && isBlank(pending.at(-1)!)) offset += pending.pop()!.length;
    const chunks = takeLine(pending, rules);
    const start = offset;
    offset += chunks.join('').length;
    if (chunks.length > 0 && isBlank(chunks.at(-1)!)) chunks.pop();
    if (chunks.length > 0) lines.push(substring(paragraph, start, start + chunks.join('').length));
  }
  return lines;
}

/** Takes one line's chunks off the end of `pending`. */
function takeLine(pending: string[], { width, breaksWords, breaksAtHyphens }: Rules): string[] {
  const chunks: string[] = [];
  let room = width;
  while (pending.length > 0 && countCharacters(pending.at(-1)!) <= room) {
    room -= countCharacters(pending.at(-1)!);
    chunks.push(pending.pop()!);
  }
  const long = pending.at(-1);
  if (long === undefined || countCharacters(long) <= width) return chunks;
  if (!breaksWords) return chunks.length > 0 ? chunks : [pending.pop()!];
  let head = long.slice(0, offsetOfIndex(long, room));
  const hyphen = head.lastIndexOf('-');
  if (breaksAtHyphens && hyphen > 0 && /[^-]/.test(head.slice(0, hyphen))) head = head.slice(0, hyphen + 1);
  pending[pending.length - 1] = long.slice(head.length);
  return [...chunks, head];
}
