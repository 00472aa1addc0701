import type { Parser, TreeCursor } from '@lezer/common';
import { parser as javascript } from '@lezer/javascript';
import { parser as python } from '@lezer/python';
import type { Range } from '../../json/parse';
import { Unconvertible } from '../types';

/** A node of either language's tree, placed in the pasted text. The two grammars share most of their names. */
export interface Syntax extends Range {
  type: string;
  children: Syntax[];
}

// Strict parsers stop at the first fault. Recovery would turn prose into code, and guess at a broken message.
const PYTHON = python.configure({ strict: true });
const JAVASCRIPT = javascript.configure({ strict: true, dialect: 'ts' });
const JAVASCRIPT_VALUE = JAVASCRIPT.configure({ top: 'SingleExpression' });

/** Parses one statement, which stands at `offset`, as Python or else as JavaScript. */
export function parseStatement(code: string, offset: number): Syntax | Unconvertible {
  // The head of a Python block is parsed alone, and its body as further statements.
  const asPython = parse(PYTHON, code.endsWith(':') ? `${code} pass` : code, offset);
  if (typeof asPython !== 'number') return asPython;
  const asJavaScript = parse(code.startsWith('{') ? JAVASCRIPT_VALUE : JAVASCRIPT, code, offset);
  if (typeof asJavaScript !== 'number') return asJavaScript;
  // The fault is reported for the parser that got further, since that is probably the code's language.
  const at = Math.min(Math.max(asPython, asJavaScript), code.length);
  const message = 'This cannot be read as Python or JavaScript. Look for a missing comma, colon or bracket.';
  return new Unconvertible(message, offset + at + code.slice(at).search(/\S|$/));
}

/** The tree, or how far the parser came. */
function parse(parser: Parser, code: string, offset: number): Syntax | number {
  const parsing = parser.startParse(code);
  try {
    for (;;) {
      const tree = parsing.advance();
      if (tree) return toSyntax(tree.cursor(), offset);
    }
  } catch (error) {
    if (error instanceof SyntaxError) return parsing.parsedPos;
    throw error;
  }
}

function toSyntax(cursor: TreeCursor, offset: number): Syntax {
  const node: Syntax = { type: cursor.name, start: offset + cursor.from, end: offset + cursor.to, children: [] };
  if (!cursor.firstChild()) return node;
  do if (!cursor.name.endsWith('Comment')) node.children.push(toSyntax(cursor, offset));
  while (cursor.nextSibling());
  cursor.parent();
  return node;
}

/** The nodes of each comma-separated entry between a pair of brackets. */
export function entriesOf({ children }: Syntax): Syntax[][] {
  const entries: Syntax[][] = [[]];
  for (const child of children.slice(1, -1)) {
    if (child.type === ',') entries.push([]);
    else entries.at(-1)!.push(child);
  }
  return entries.filter((entry) => entry.length > 0);
}
