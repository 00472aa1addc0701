import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { numberFromText, type Json, type JsonObject } from './value';
import { MAX_DEPTH, readWellFormed } from './well-formed';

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
  /** The positions. They are worked out when first asked for. */
  readonly tree: Node | undefined;
  /** If not, nothing need look for them in the tree. */
  mayRepeatKeys: boolean;
}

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
  const whole = readWellFormed(text, true);
  return whole ? new SoundDocument(text, whole.value, whole.hasRepeatedKeys) : parseFaulty(text);
}

/** A class, because a getter in an object literal is allocated in old space, and drags each parsed value there too. */
class SoundDocument implements JsonDocument {
  readonly problems = [];
  private positions: Node | undefined;

  constructor(
    readonly text: string,
    readonly value: Json,
    readonly mayRepeatKeys: boolean,
  ) {}

  get tree(): Node | undefined {
    return (this.positions ??= treeOf(this.text, []));
  }
}

/** Reads JSON that a program wrote, such as a call's arguments. Gives `undefined` unless all of it is strict JSON. */
export function parseValue(text: string): Json | undefined {
  return readWellFormed(text, false)?.value;
}

function parseFaulty(text: string): JsonDocument {
  const errors: ParseError[] = [];
  try {
    const tree = treeOf(text, errors);
    return { text, tree, value: tree && valueOf(tree, text, 0), problems: errors.map(describe), mayRepeatKeys: true };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = `Lists and objects are nested more than ${MAX_DEPTH} deep.`;
    return { text, tree: undefined, value: undefined, problems: [{ start: 0, end: 1, message }], mayRepeatKeys: false };
  }
}

function treeOf(text: string, errors: ParseError[]): Node | undefined {
  // A space in place of the mark keeps every offset true.
  return parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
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
