import type { Scanner } from './scanner';

interface StringLiteral {
  quote: string;
  /** Texts, with a placeholder's code at each odd position. */
  pieces: string[];
}

const OPENING = /([rbuf]{0,2})("""|'''|["'`“”„‘’＂＇「«])/iy;

/** What may close a typographic quote. Translators do not keep left and right apart. */
const CLOSERS = new Map(
  ['“”„', '‘’', '＂', '＇', '「」', '«»'].flatMap((family) => [...family].map((quote) => [quote, family] as const)),
);
const AFTER_A_STRING = /[^\S\n]*(?:[,:;)\]}+#，：；）］｝、】\n]|\/\/|$)/y;

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|U([\da-fA-F]{8})|([0-7]{1,3})|([^]))/g;
const LETTERS = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', a: '\x07', '\n': '' }));

/** Reads a Python or JavaScript string, if one is next. */
export function readString(scanner: Scanner): StringLiteral | undefined {
  const opening = scanner.match(OPENING);
  if (!opening) return undefined;
  const [, prefix = '', quote = ''] = opening;
  const { text, at: start } = scanner;
  const end = CLOSERS.has(quote) ? typographicEnd(text, start, quote) : plainEnd(text, start, quote);
  if (end < 0) {
    scanner.at = opening.index;
    scanner.fail('This string is not closed.');
  }
  scanner.at = end + quote.length;
  const body = text.slice(start, end).replaceAll('\r\n', '\n');
  const isFormat = /f/i.test(prefix);
  const pieces = isFormat ? formatPieces(body) : quote === '`' ? body.split(/(?<!\\)\$\{([^{}]*)\}/) : [body];
  return { quote, pieces: /r/i.test(prefix) ? pieces : pieces.map((piece) => unescape(piece, quote)) };
}

function plainEnd(text: string, start: number, quote: string): number {
  const spansLines = quote.length === 3 || quote === '`';
  for (let at = start; at < text.length && (spansLines || text[at] !== '\n'); at++) {
    if (text[at] === '\\') at += text.startsWith('\r\n', at + 1) ? 2 : 1;
    else if (text.startsWith(quote, at)) return at;
  }
  return -1;
}

/** The text may quote something itself, so a quote closes only where code goes on. */
function typographicEnd(text: string, start: number, quote: string): number {
  const closers = CLOSERS.get(quote)!;
  let inner = 0;
  let fallback = -1;
  for (let at = start; at < text.length && text[at] !== '\n'; at++) {
    const character = text[at]!;
    if (character === '\\') at++;
    if (!closers.includes(character) && !`"'`.includes(character)) continue;
    AFTER_A_STRING.lastIndex = at + 1;
    const mayClose = AFTER_A_STRING.test(text);
    if (closers.includes(character)) {
      if (mayClose && inner === 0) return at;
      inner = Math.max(0, inner + ('“‘「«'.includes(character) ? 1 : -1));
    }
    if (mayClose && fallback < 0) fallback = at;
  }
  return fallback;
}

function formatPieces(body: string): string[] {
  const pieces = [''];
  for (const [token, code] of body.matchAll(/\{\{|\}\}|\{([^{}]*)\}|[^{}]+|[{}]/g)) {
    if (code !== undefined) pieces.push(code, '');
    else pieces[pieces.length - 1] += token === '{{' || token === '}}' ? token[0]! : token;
  }
  return pieces;
}

/** An escape that neither language knows keeps its backslash, as in Python. */
function unescape(text: string, quote: string): string {
  const standsForItself = quote === '`' ? /[\\/"'`$]/ : /[\\/"'“”‘’]/;
  return text.replace(ESCAPE, (whole, ...groups: (string | undefined)[]) => {
    const [octal, letter] = groups.slice(4);
    if (letter !== undefined) return LETTERS.get(letter) ?? (standsForItself.test(letter) ? letter : whole);
    const code = octal ? parseInt(octal, 8) : parseInt(groups.find(Boolean)!, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}
