import { parseTree, printParseErrorCode, visit, type JSONVisitor, type Node, type ParseError } from 'jsonc-parser';
import { numberFromText, type Json, type JsonObject } from './value';
import { MAX_DEPTH, MAX_VALUES, readWellFormed } from './well-formed';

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
  return whole ? new WellFormedDocument(text, whole.value, whole.hasRepeatedKeys) : parseFaulty(text);
}

class WellFormedDocument implements JsonDocument {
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

/** A longer text gets its first problem and no partial value, since nobody is typing in it and its tree would be huge. */
const MAX_SALVAGED_LENGTH = 8_000_000;
const MAX_PROBLEMS = 1000;

function parseFaulty(text: string): JsonDocument {
  const errors: ParseError[] = [];
  // Another kind of text can have a fault at every character.
  const keep = (error: ParseError): number => (errors.length < MAX_PROBLEMS ? errors.push(error) : errors.length);
  try {
    if (text.length <= MAX_SALVAGED_LENGTH) {
      const tree = treeOf(text, { push: keep } as ParseError[]);
      return { text, tree, value: tree && valueOf(tree, text, 0), problems: errors.map(describe), mayRepeatKeys: true };
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return { text, tree: undefined, value: undefined, problems: [firstProblem(text)], mayRepeatKeys: false };
}

/** Reads as far as the first fault or limit, and keeps nothing. */
function firstProblem(text: string): SyntaxProblem {
  let problem: SyntaxProblem | undefined;
  let depth = 0;
  let count = 0;
  const stop = (found: SyntaxProblem): never => {
    problem = found;
    throw new RangeError(found.message);
  };
  const onValue = (start: number): void => {
    const refuse = (message: string): never => stop({ start, end: start + 1, message });
    if (depth > MAX_DEPTH) refuse(`Lists and objects are nested more than ${MAX_DEPTH} deep.`);
    if (++count > MAX_VALUES) refuse(`The text holds more than the limit of ${MAX_VALUES / 1e6} million values.`);
  };
  const onBegin = (start: number): void => void (onValue(start), depth++);
  const onEnd = (): void => void depth--;
  const visitor: JSONVisitor = {
    onObjectBegin: onBegin,
    onArrayBegin: onBegin,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
    onLiteralValue: (_, start) => onValue(start),
    onError: (error, offset, length) => stop(describe({ error, offset, length })),
  };
  try {
    visit(withoutMark(text), visitor, OPTIONS);
  } catch (error) {
    if (!problem) throw error;
  }
  return problem!;
}

const OPTIONS = { allowTrailingComma: true };

function treeOf(text: string, errors: ParseError[]): Node | undefined {
  return parseTree(withoutMark(text), errors, OPTIONS);
}

/** A space in place of the byte-order mark keeps every offset true. */
function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, ' ');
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
