import { matchAt } from '../../common/sticky';
import { MAX_DEPTH } from '../../json/well-formed';
import { Unconvertible } from '../types';

// A paste is seldom a program. It has prose between its statements, and a web page or a translator may have curled its
// quotes and widened its punctuation. So each statement is cut out and made plain before a parser sees it.

export interface PlainCode {
  /** Every character is where it was in the paste, so the parser's offsets hold there too. */
  code: string;
  end: number;
  /** Why the statement has no proper end. */
  fault?: Unconvertible;
}

const COMMENT = String.raw`(?<!\.)#[^\n]*|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)`;
const SPACE = String.raw`\\\r?\n|[^\S \n]|\u200B`;
const TOKEN = new RegExp(
  String.raw`(?<blank>${COMMENT}|${SPACE})|(?<quote>"""|'''|["'\x60“”„‘’＂＇「«])|[()[\]{}\n、【】！-～]`,
  'g',
);
const LOOKALIKES = new Map(Object.entries({ '、': ',', '【': '[', '】': ']' }));

/** Python's `total // 2`, which would otherwise be taken for a comment. */
const FLOOR_DIVISION = /(?<=[\w)] ?)\/\/ ?(?:\d+|\w+(?=[,)]))[ \t]*(?:[,)\]\r\n]|$)/y;
/** A line break after an operator, or before one, does not end a JavaScript statement. */
const GOES_ON = /(?<=[=+][ \t\r]*)\n|\n\s*(?:\??\.\p{L}|[+?:] )/uy;

/** What may close a typographic quote. Translators do not keep left and right apart. */
const CLOSERS = new Map(
  ['“”„', '‘’', '＂', '＇', '「」', '«»'].flatMap((family) => [...family].map((quote) => [quote, family] as const)),
);
const AFTER_A_STRING = /[^\S\n]*(?:[,:;)\]}+#，：；）］｝、】\n]|\/\/|$)/y;

/** The statement at `start`. It ends with the first line that leaves no bracket open, or with `isValue` at its closer. */
export function plainCodeAt(text: string, start: number, isValue = false): PlainCode {
  let [code, at, depth] = ['', start, 0];
  const done = (end: number, fault?: string): PlainCode => ({
    code: code + text.slice(at, end),
    end,
    ...(fault && { fault: new Unconvertible(fault, end) }),
  });
  for (let match; (match = matchAt(TOKEN, text, at));) {
    const { 0: token, index, groups } = match;
    let plain = LOOKALIKES.get(token) ?? token.normalize('NFKC');
    if (groups!.quote) {
      const string = plainString(text, index, token);
      if (string === undefined) return done(index, 'This string is not closed.');
      plain = string;
    } else if (groups!.blank) {
      plain = !isValue && matchAt(FLOOR_DIVISION, text, index) ? '//' : ' '.repeat(token.length);
    } else if (token === '\n') {
      if (depth === 0 && !matchAt(GOES_ON, text, index)) return done(index);
    } else if ('([{'.includes(plain)) {
      if (++depth > MAX_DEPTH) return done(index, `Lists and objects are nested more than ${MAX_DEPTH} deep.`);
    } else if (')]}'.includes(plain)) {
      // Documentation has stray closers.
      if (depth === 0) plain = ' ';
      else if (--depth === 0 && isValue) return { code: code + text.slice(at, index) + plain, end: index + 1 };
    }
    code += text.slice(at, index) + plain;
    at = index + plain.length;
  }
  return done(text.length, depth > 0 ? 'The text ends too early: a closing bracket is missing.' : undefined);
}

/** The string that opens at `start`, between quotes that a parser knows. Its value is read from the paste. */
function plainString(text: string, start: number, quote: string): string | undefined {
  if (CLOSERS.has(quote)) {
    const end = typographicEnd(text, start + 1, CLOSERS.get(quote)!);
    return end === undefined ? undefined : `"${text.slice(start + 1, end).replaceAll('"', "'")}"`;
  }
  const spansLines = quote.length === 3 || quote === '`';
  for (let at = start + quote.length; at < text.length && (spansLines || text[at] !== '\n'); at++) {
    if (text[at] === '\\') at += text.startsWith('\r\n', at + 1) ? 2 : 1;
    else if (text.startsWith(quote, at)) return text.slice(start, at + quote.length);
  }
  return undefined;
}

/** The text may quote something itself, so a quote closes only where code goes on. */
function typographicEnd(text: string, start: number, closers: string): number | undefined {
  let inner = 0;
  let fallback: number | undefined;
  for (let at = start; at < text.length && text[at] !== '\n'; at++) {
    const character = text[at]!;
    if (character === '\\') at++;
    if (!closers.includes(character) && !`"'`.includes(character)) continue;
    const mayClose = matchAt(AFTER_A_STRING, text, at + 1) !== null;
    if (closers.includes(character)) {
      if (mayClose && inner === 0) return at;
      inner = Math.max(0, inner + ('“‘「«'.includes(character) ? 1 : -1));
    }
    if (mayClose) fallback ??= at;
  }
  return fallback;
}
