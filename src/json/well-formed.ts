import { testAt } from '../common/sticky';
import { numberFromText, type Json, type JsonObject } from './value';

export const MAX_DEPTH = 256;
/** An empty object is three bytes of text and some 200 of memory, so a limit on size alone would not do. */
export const MAX_VALUES = 5_000_000;

export interface WellFormed {
  value: Json;
  hasRepeatedKeys: boolean;
}

/**
 * Reads a text that has no fault, and gives `undefined` for any other. `JSON.parse` would lose numbers and key order,
 * and a tree with positions takes several times as long, while most readers need only the value.
 */
export function readWellFormed(text: string, lenient: boolean): WellFormed | undefined {
  const reader = new Reader(text, lenient);
  const value = reader.value(0);
  return value === undefined || !reader.isAtEnd() ? undefined : { value, hasRepeatedKeys: reader.hasRepeatedKeys };
}

const code = (character: string): number => character.charCodeAt(0);
const END = -1;
const QUOTE = code('"');
const BACKSLASH = code('\\');
const SLASH = code('/');
const SPACE = code(' ');
const COMMA = code(',');
const COLON = code(':');
const OPEN_OBJECT = code('{');
const CLOSE_OBJECT = code('}');
const OPEN_LIST = code('[');
const CLOSE_LIST = code(']');

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;
const WORDS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//y;
/** Anything but a backslash or a control character. */
const ORDINARY = /[ -[\]-\uffff]*/y;

/** Each method gives `undefined` at a fault. */
class Reader {
  hasRepeatedKeys = false;
  private at: number;
  private count = 0;
  /** Where the present run of `ORDINARY` text ends. A string that ends before it is its own text. */
  private ordinaryEnd = -1;

  constructor(
    private readonly text: string,
    private readonly lenient: boolean,
  ) {
    this.at = text.startsWith('\uFEFF') ? 1 : 0;
  }

  isAtEnd(): boolean {
    return this.peek() === END;
  }

  value(depth: number): Json | undefined {
    if (depth > MAX_DEPTH || ++this.count > MAX_VALUES) return undefined;
    const next = this.peek();
    if (next === QUOTE) return this.string();
    if (next === OPEN_OBJECT) return this.object(depth);
    if (next === OPEN_LIST) return this.list(depth);
    const literal = this.take(LITERAL);
    return literal === undefined || WORDS.has(literal) ? WORDS.get(literal!) : numberFromText(literal);
  }

  private object(depth: number): JsonObject | undefined {
    const object: JsonObject = new Map();
    for (let more = this.opens(CLOSE_OBJECT); more !== false; more = this.continues(CLOSE_OBJECT)) {
      const key = more && this.peek() === QUOTE ? this.string() : undefined;
      if (key === undefined || !this.skips(COLON)) return undefined;
      const member = this.value(depth + 1);
      if (member === undefined) return undefined;
      const { size } = object;
      if (object.set(key, member).size === size) this.hasRepeatedKeys = true;
    }
    return object;
  }

  private list(depth: number): Json[] | undefined {
    const list: Json[] = [];
    for (let more = this.opens(CLOSE_LIST); more !== false; more = this.continues(CLOSE_LIST)) {
      const item = more && this.value(depth + 1);
      if (item === undefined) return undefined;
      list.push(item);
    }
    return list;
  }

  /** This and `continues` say whether a member follows. */
  private opens(closer: number): boolean | undefined {
    this.at++;
    return !this.skips(closer);
  }

  private continues(closer: number): boolean | undefined {
    if (this.skips(COMMA)) return !(this.lenient && this.skips(closer));
    return this.skips(closer) ? false : undefined;
  }

  private string(): string | undefined {
    const { text } = this;
    const start = this.at + 1;
    let end = text.indexOf('"', start);
    if (end < 0) return undefined;
    if (this.ordinaryEnd < start && testAt(ORDINARY, text, start)) this.ordinaryEnd = ORDINARY.lastIndex;
    if (end < this.ordinaryEnd) {
      this.at = end + 1;
      return text.slice(start, end);
    }
    while (isEscaped(text, end)) end = text.indexOf('"', end + 1);
    this.at = end + 1;
    try {
      return JSON.parse(text.slice(start - 1, end + 1)) as string;
    } catch {
      return undefined;
    }
  }

  private skips(unit: number): boolean {
    const isNext = this.peek() === unit;
    if (isNext) this.at++;
    return isNext;
  }

  /** The next unit that is not white space or a comment; `END` at the end. */
  private peek(): number {
    while (this.at < this.text.length) {
      const unit = this.text.charCodeAt(this.at);
      if (unit === SPACE || unit === 0x0a || unit === 0x0d || unit === 0x09) this.at++;
      else if (unit !== SLASH || !this.lenient || this.take(COMMENT) === undefined) return unit;
    }
    return END;
  }

  private take(sticky: RegExp): string | undefined {
    const start = (sticky.lastIndex = this.at);
    return sticky.test(this.text) ? this.text.slice(start, (this.at = sticky.lastIndex)) : undefined;
  }
}

function isEscaped(text: string, offset: number): boolean {
  let before = offset - 1;
  while (text.charCodeAt(before) === BACKSLASH) before--;
  return (offset - before) % 2 === 0;
}
