// Jinja's lexer as transformers sets it up: trim_blocks and lstrip_blocks on, the last newline dropped.
import { Fault, syntaxError } from '../fault';
import { SPACE, skipSpace, skipSpaceBack } from '../python/characters';

export interface Token {
  /** `mark` is an operator, a bracket or a tag's delimiter. */
  type: 'text' | 'name' | 'string' | 'integer' | 'float' | 'mark' | 'end';
  value: string;
  line: number;
}

const TAG_START = /\{([{%#])([-+]?)/g;
const RAW_START = new RegExp(`${SPACE}*raw${SPACE}*(-?)%\\}`, 'y');
const RAW_END = new RegExp(`\\{%([-+]?)${SPACE}*endraw${SPACE}*([-+]?)%\\}`, 'g');
const COMMENT_END = /([-+]?)#\}/g;
const BLOCK_END = /([-+]?)%\}/y;
const OUTPUT_END = /(-?)\}\}/y;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const WORDS: [Token['type'], RegExp][] = [
  ['name', /[\p{XID_Start}_]\p{XID_Continue}*/uy],
  ['mark', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
  ['float', new RegExp(`(?<!\\.)${DIGITS}(?:(?:\\.${DIGITS})?e[-+]?${DIGITS}|\\.${DIGITS})`, 'iy')],
  ['integer', /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ['string', /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
];

export function tokenize(template: string): Token[] {
  const source = template.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  const tokens: Token[] = [];
  let position = 0;
  let line = 1;

  function match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    return pattern.exec(source);
  }

  function moveTo(end: number): void {
    for (; position < end; position++) if (source.charCodeAt(position) === 10) line++;
  }

  /** Takes the text before a tag, less the white space that the tag strips, and the tag's opening. */
  function takeTextBefore(tag: RegExpExecArray, sign: string, isBlock: boolean): void {
    let text = source.slice(position, tag.index);
    if (sign === '-') text = text.slice(0, skipSpaceBack(text, text.length));
    else if (sign === '' && isBlock) {
      const lineStart = text.lastIndexOf('\n') + 1;
      const startsLine = lineStart > 0 || position === 0 || source[position - 1] === '\n';
      if (startsLine && skipSpace(text, lineStart) === text.length) text = text.slice(0, lineStart);
    }
    if (text) tokens.push({ type: 'text', value: text, line });
    moveTo(tag.index + tag[0].length);
  }

  function closeTag(end: RegExpExecArray, sign: string, trimsNewline: boolean): void {
    moveTo(end.index + end[0].length);
    if (sign === '-') moveTo(skipSpace(source, position));
    else if (sign === '' && trimsNewline && source[position] === '\n') moveTo(position + 1);
  }

  function takeWord(): Token {
    for (const [type, pattern] of WORDS) {
      const word = match(pattern)?.[0];
      if (word === undefined) continue;
      const token = { type, value: type === 'string' ? unescape(word.slice(1, -1), line) : word, line };
      moveTo(position + word.length);
      return token;
    }
    const character = String.fromCodePoint(source.codePointAt(position)!);
    return syntaxError(/['"]/.test(character) ? 'A string is never closed.' : `Unexpected '${character}'.`, line);
  }

  function takeTag(isBlock: boolean): void {
    tokens.push({ type: 'mark', value: isBlock ? '{%' : '{{', line });
    // Inside brackets, `}}` closes two dicts and not the tag.
    let depth = 0;
    for (moveTo(skipSpace(source, position)); position < source.length; moveTo(skipSpace(source, position))) {
      const end = depth === 0 && match(isBlock ? BLOCK_END : OUTPUT_END);
      if (end) {
        tokens.push({ type: 'mark', value: isBlock ? '%}' : '}}', line });
        return closeTag(end, end[1]!, isBlock);
      }
      const token = takeWord();
      tokens.push(token);
      if (token.type !== 'mark') continue;
      if ('([{'.includes(token.value)) depth++;
      else if (')]}'.includes(token.value) && --depth < 0) syntaxError(`Unexpected '${token.value}'.`, line);
    }
  }

  for (let tag = match(TAG_START); tag; tag = match(TAG_START)) {
    takeTextBefore(tag, tag[2]!, tag[1] !== '{');
    const raw = tag[1] === '%' && match(RAW_START);
    if (raw) {
      closeTag(raw, raw[1]!, false);
      const end = match(RAW_END) ?? syntaxError("A 'raw' block is never closed.", line);
      takeTextBefore(end, end[1]!, true);
      closeTag(end, end[2]!, true);
    } else if (tag[1] === '#') {
      if (position === source.length) break;
      const end = match(COMMENT_END) ?? syntaxError('A comment is never closed.', line);
      closeTag(end, end[1]!, true);
    } else takeTag(tag[1] === '%');
  }
  if (position < source.length) tokens.push({ type: 'text', value: source.slice(position), line });
  moveTo(source.length);
  tokens.push({ type: 'end', value: '', line });
  return tokens;
}

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))/gsu;
const NAMED_ESCAPES = new Map(
  Object.entries({ '\n': '', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }),
);

function unescape(literal: string, line: number): string {
  return literal.replace(ESCAPE, (whole, octal?: string, hex?: string, other: string = '') => {
    if (octal) return String.fromCharCode(parseInt(octal, 8));
    const code = hex ? parseInt(hex.slice(1), 16) : other.codePointAt(0)!;
    if (code > 0x10ffff || /[xuU]/.test(other)) syntaxError(`The escape ${whole} is not valid.`, line);
    if (hex) return String.fromCodePoint(code);
    if (other === 'N' || code > 127) throw new Fault('unsupported', `The escape ${whole} is not supported.`, line);
    return NAMED_ESCAPES.get(other) ?? (`\\'"`.includes(other) ? other : whole);
  });
}
