import type { Syntax } from './syntax';

const OPENING = /^([a-z]*)("""|'''|[^])/i;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|U([\da-fA-F]{8})|([0-7]{1,3})|([^]))/g;
const LETTERS = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', a: '\x07', '\n': '' }));

/** The value of a string, an f-string or a template string. `fill` gives the text of each placeholder. */
export function stringValue(text: string, node: Syntax, fill: (placeholder: Syntax) => string): string {
  const [opening, prefix = '', quote = ''] = OPENING.exec(text.slice(node.start, node.end))!;
  const between = (start: number, end: number): string => {
    const written = text.slice(start, end).replaceAll('\r\n', '\n');
    const piece = node.type === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
    return /r/i.test(prefix) ? piece : unescape(piece, quote);
  };
  let [value, at] = ['', node.start + opening.length];
  for (const child of node.children) {
    if (child.type !== 'FormatReplacement' && child.type !== 'Interpolation') continue;
    value += between(at, child.start) + fill(child);
    at = child.end;
  }
  return value + between(at, node.end - quote.length);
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

/** As Python's `textwrap.dedent`: takes off the indentation that all lines share, and empties the blank ones. */
export function dedent(text: string): string {
  const lines = text.split('\n').map((line) => (/^[ \t]*$/.test(line) ? '' : line));
  let margin = /^[ \t]*/.exec(lines.find(Boolean) ?? '')![0];
  for (const line of lines) while (line && !line.startsWith(margin)) margin = margin.slice(0, -1);
  return lines.map((line) => line.slice(margin.length)).join('\n');
}

/**
 * As Python's `inspect.cleandoc`, and near enough the `dedent` tag of JavaScript: the first line's indentation is
 * ignored.
 */
export function cleanDoc(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  const lines = [first.trimStart(), ...dedent(rest.join('\n')).split('\n')];
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1).join('\n');
}
