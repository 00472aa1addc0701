import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { numberFromText, type Json, type JsonObject } from './value';

/** UTF-16 offsets, end exclusive. */
export interface Range {
  start: number;
  end: number;
}

export interface SyntaxProblem extends Range {
  message: string;
}

/** One version of a text, parsed. A half-typed text gives a partial value and its problems. */
export interface JsonDocument {
  text: string;
  value: Json | undefined;
  problems: SyntaxProblem[];
  tree: Node | undefined;
}

export const MAX_DEPTH = 256;

const MESSAGES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol:
    'This is not JSON. Text and keys go in straight double quotes; the only bare words are true, false and null.',
  InvalidNumberFormat: 'This is not a JSON number.',
  PropertyNameExpected: 'A key in double quotes is missing here.',
  ValueExpected: 'A value is missing here.',
  ColonExpected: 'A colon is missing after the key.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'The JSON value has ended, but more text follows.',
  InvalidCommentToken: 'Comments are not allowed here.',
  UnexpectedEndOfComment: 'This comment is never closed.',
  UnexpectedEndOfString: 'This string is not closed on its line. Write a line break inside a string as \\n.',
  UnexpectedEndOfNumber: 'This number is cut short.',
  InvalidUnicode: 'A \\u escape needs four hexadecimal digits.',
  InvalidEscapeCharacter: 'This string has an unknown escape. Write a backslash as \\\\.',
  InvalidCharacter: 'This string holds a control character. Write a tab as \\t.',
  '<unknown ParseErrorCode>': 'This is not JSON.',
};

/** Reads a file that people edit: comments, trailing commas and a byte-order mark are allowed. Never throws. */
export function parseDocument(text: string): JsonDocument {
  return parse(text, true);
}

/** Reads JSON that a program wrote, such as a call's arguments. Gives `undefined` unless all of it is strict JSON. */
export function parseValue(text: string): Json | undefined {
  // Most texts that get here are prose, which the parser would scan to its end for more errors.
  if (!/^\s*[[{"\-\dtfn]/.test(text)) return undefined;
  const { value, problems } = parse(text, false);
  return problems.length === 0 ? value : undefined;
}

function parse(text: string, lenient: boolean): JsonDocument {
  const errors: ParseError[] = [];
  try {
    // A space in place of the mark keeps every offset true.
    const source = text.replace(/^\uFEFF/, ' ');
    const tree = parseTree(source, errors, { allowTrailingComma: lenient, disallowComments: !lenient });
    return { text, tree, value: tree && valueOf(tree, text, 0), problems: errors.map(describe) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = `Lists and objects are nested more than ${MAX_DEPTH} deep.`;
    return { text, tree: undefined, value: undefined, problems: [{ start: 0, end: 1, message }] };
  }
}

function describe({ error, offset, length }: ParseError): SyntaxProblem {
  return { start: offset, end: offset + length, message: MESSAGES[printParseErrorCode(error)] };
}

function valueOf(node: Node, text: string, depth: number): Json {
  if (depth > MAX_DEPTH) throw new RangeError('too deep');
  if (node.type === 'number') return numberFromText(text.slice(node.offset, node.offset + node.length));
  if (node.type === 'array') return node.children!.map((child) => valueOf(child, text, depth + 1));
  if (node.type !== 'object') return node.value as Json;
  const object: JsonObject = new Map();
  for (const property of node.children!) {
    const [key, value] = property.children!;
    if (value) object.set(key!.value as string, valueOf(value, text, depth + 1));
  }
  return object;
}
