import { printJson } from '../../json/print';
import { ExactNumber, numberFromText, type Json } from '../../json/value';
import { MAX_DEPTH } from '../../json/well-formed';
import { Unconvertible } from '../types';
import { Scanner } from './scanner';
import { readString } from './strings';
import { Budget, Unknown, type Members, type Value } from './value';

export interface Call {
  /** The last name before the bracket, such as `append`. */
  name: string;
  /** What stands before that name's dot. */
  receiver: Value | undefined;
  args: Value[];
  keywords: Members;
}

/** What names and calls mean. Each gives `undefined` for what it does not know. */
export interface Scope {
  variable(name: string): Value | undefined;
  call(call: Call): Value | undefined;
}

const WORDS = new Map(Object.entries({ true: true, True: true, false: false, False: false, null: null, None: null }));
const NUMBER = /([-+]?)(?:(0x[\da-f]+)|(?=\.?\d)([\d_]*)(\.\d*)?(e[-+]?\d+)?)/iy;
const SPREAD = /\.\.\.(?=[\p{L}_$[{(])|\*\*?/uy;
const PREFIX = /(?:await|new)\s+/y;
const CAST = /(?:as|satisfies)\s+[\w.]+(?:<[^<>\n]*>)?(?:\[\])*/y;
const KEYWORD = /([\p{L}_][\p{L}\p{N}_]*)\s*[=＝](?![=>])/uy;
/** What goes on after a value, or begins one, in a way that is not followed. */
const OPERATOR = /[-*/%<>|&?!^~…]|\.\.\.|=[=>]|(?:if|for|and|or|not|in|is|lambda|async|function)\b/y;

/** Reads one expression of Python or JavaScript. Nothing is run: what is no literal or known name is `Unknown`. */
export class ExpressionReader {
  constructor(
    private readonly scanner: Scanner,
    private readonly budget: Budget,
    /** Without one, the text is data. */
    private readonly scope?: Scope,
  ) {}

  read(): Value {
    const { scanner } = this;
    scanner.peek();
    const start = scanner.at;
    let value = this.term();
    while (this.scope && scanner.eat('+')) {
      scanner.skipLineBreaks();
      value = this.join(value, this.term()) ?? new Unknown(start, scanner.at);
    }
    scanner.match(CAST);
    return this.scope && scanner.match(OPERATOR) ? this.skipRest(start) : value;
  }

  join(left: Value, right: Value): Value | undefined {
    const areTexts = typeof left === 'string' && typeof right === 'string';
    if (!areTexts && !(Array.isArray(left) && (Array.isArray(right) || right instanceof Unknown))) return undefined;
    const joined = areTexts ? left + right : (left as Value[]).concat(right);
    this.budget.spend(areTexts ? right.length : joined.length);
    return joined;
  }

  /** A value with the members, items and calls that follow it. */
  private term(): Value {
    const { scanner, scope } = this;
    if (scope) scanner.match(PREFIX);
    scanner.peek();
    const start = scanner.at;
    const or = (value: Value | undefined): Value => (value === undefined ? new Unknown(start, scanner.at) : value);
    let value = this.literal(start);
    let name = '';
    if (value === undefined) {
      if (scope && scanner.match(OPERATOR)) return this.skipRest(start);
      name = scanner.name() ?? scanner.fail(scanner.peek() ? 'A value is missing here.' : 'The text ends too early.');
      value = WORDS.has(name) ? WORDS.get(name)! : or(scope?.variable(name));
      if (!scope && !WORDS.has(name)) throw new Unconvertible('A text needs quotes around it.', start);
    }
    for (let receiver: Value | undefined; scope;) {
      if (scanner.eat('.')) {
        receiver = value;
        name = scanner.name() ?? '';
        value = or(memberOf(value, name));
      } else if (scanner.eat('(')) {
        value = or(scope.call({ name, receiver, ...this.callArguments() }));
      } else if (name && scanner.eat('[')) {
        const key = this.enclosed(']', () => (scanner.peek() === ':' ? this.skipRest(start) : this.read()), ':');
        value = or(key.length === 1 ? memberOf(value, key[0]!) : undefined);
      } else break;
    }
    return value;
  }

  private literal(start: number): Value | undefined {
    const { scanner } = this;
    if (scanner.eat('{')) return this.object();
    if (scanner.eat('[')) return this.enclosed(']', () => this.items()).flat();
    if (scanner.eat('(')) {
      const items = this.enclosed(')', () => this.items()).flat();
      const isTuple =
        items.length !== 1 || /,\s*\)$/.test(scanner.text.slice(Math.max(start, scanner.at - 80), scanner.at));
      return isTuple ? items : items[0];
    }
    const number = scanner.match(NUMBER);
    return number ? numberOf(number) : this.text(start);
  }

  private text(start: number): Value | undefined {
    const { scanner, scope } = this;
    let text: string | undefined;
    let isKnown = true;
    for (let literal; (literal = readString(scanner));) {
      const pieces = literal.pieces.map((piece, i) => (i % 2 === 0 ? piece : scope?.variable(piece.trim())));
      isKnown &&= pieces.every((piece) => typeof piece === 'string' || typeof piece === 'number');
      for (const piece of isKnown ? (pieces as (string | number)[]) : []) this.budget.spend(String(piece).length);
      text = (text ?? '') + (isKnown ? (pieces as (string | number)[]).join('') : '');
      // Python joins strings that stand side by side. In JSON, that is a missing comma.
      if (!scope && literal.quote !== "'") break;
    }
    return isKnown ? text : new Unknown(start, scanner.at);
  }

  private items(): Value[] {
    if (!this.scope || !this.scanner.match(SPREAD)) return [this.read()];
    const { at } = this.scanner;
    const spread = this.read();
    return (this.join([], spread) as Value[] | undefined) ?? [new Unknown(at, this.scanner.at)];
  }

  private object(): Members {
    const { scanner, scope } = this;
    const members: Members = new Map();
    this.enclosed('}', () => {
      if (scope && scanner.match(SPREAD)) return this.spreadInto(members);
      const start = scanner.at;
      const word = /^[rbuf]{1,2}['"]/i.test(scanner.text.slice(start, start + 3)) ? undefined : scanner.name();
      const key = word ?? this.key();
      if (scanner.eat(':')) return void members.set(key, this.read());
      if (!scope || word === undefined) return scanner.fail('A colon is missing after the key.');
      const value = scope.variable(word);
      if (!',}'.includes(scanner.peek())) members.set(key, this.skipRest(start));
      else members.set(key, value === undefined ? new Unknown(start, scanner.at) : value);
    });
    return members;
  }

  private key(): string | Unknown {
    const { at } = this.scanner;
    const key = this.read();
    if (typeof key === 'string') return key;
    if (typeof key === 'number' || key instanceof ExactNumber) return printJson(key);
    if (!this.scope) throw new Unconvertible('A key must be a text.', at);
    return new Unknown(at, this.scanner.at);
  }

  private spreadInto(members: Members): void {
    const { at } = this.scanner;
    const spread = this.read();
    if (!(spread instanceof Map)) return void members.set(new Unknown(at, this.scanner.at), null);
    this.budget.spend(spread.size);
    for (const [key, value] of spread) members.set(key, value);
  }

  private callArguments(): Pick<Call, 'args' | 'keywords'> {
    const keywords: Members = new Map();
    const args = this.enclosed(')', (): Value[] => {
      const keyword = this.scanner.match(KEYWORD)?.[1];
      if (keyword !== undefined) keywords.set(keyword, this.read());
      else if (this.scanner.match(/\*\*/y)) this.spreadInto(keywords);
      else return this.items();
      return [];
    });
    return { args: args.flat(), keywords };
  }

  /** What stands between an opening bracket, which has been read, and its closer. */
  private enclosed<Item>(closer: string, item: () => Item, separator = ','): Item[] {
    const { scanner } = this;
    if (++scanner.depth > MAX_DEPTH) scanner.fail(`Lists and objects are nested more than ${MAX_DEPTH} deep.`);
    const items: Item[] = [];
    while (scanner.peek() !== closer) {
      if (scanner.peek() === '') scanner.fail(`A closing ${closer} is missing.`);
      items.push(item());
      if (!scanner.eat(separator) && ![closer, ''].includes(scanner.peek()))
        scanner.fail(`A comma or a closing ${closer} is missing before this.`);
    }
    scanner.at++;
    scanner.depth--;
    return items;
  }

  /** Moves to the end of an expression that is not followed. */
  private skipRest(start: number): Unknown {
    const { scanner } = this;
    const { depth } = scanner;
    // The names after `for` and `lambda` have commas between them.
    let takesCommas = /(?:for|lambda)$/.test(scanner.text.slice(Math.max(start, scanner.at - 6), scanner.at));
    for (let next; (next = scanner.peek());) {
      const isOuter = scanner.depth === depth;
      if (isOuter && (')]};\n'.includes(next) || (next === ',' && !takesCommas))) break;
      if (readString(scanner)) continue;
      const word = scanner.name();
      if (isOuter && (word === 'for' || word === 'in' || next === ':')) takesCommas = word === 'for';
      if (word !== undefined) continue;
      scanner.depth += '([{'.includes(next) ? 1 : ')]}'.includes(next) ? -1 : 0;
      scanner.at++;
    }
    scanner.depth = depth;
    return new Unknown(start, scanner.at);
  }
}

/** Reads data as Python or JavaScript prints it, from `start`. It has no names and no calls. */
export function readLiteral(text: string, start = 0): { value: Json; rest: number } {
  const scanner = new Scanner(text, start);
  const budget = new Budget(text);
  scanner.skipLineBreaks();
  const gaps: Unknown[] = [];
  const value = budget.settle(new ExpressionReader(scanner, budget).read(), gaps);
  if (gaps[0]) throw new Unconvertible('This text has a placeholder with no value.', gaps[0].start);
  if (!scanner.eat(';')) scanner.eat(',');
  scanner.skipLineBreaks();
  return { value: value!, rest: scanner.at };
}

function memberOf(value: Value, key: Value): Value | undefined {
  if (value instanceof Map) return typeof key === 'string' ? value.get(key) : undefined;
  return Array.isArray(value) && typeof key === 'number' ? value.at(key) : undefined;
}

function numberOf([written, sign, radix, whole = '', fraction = '', exponent = '']: RegExpExecArray): Value {
  const minus = sign === '-' ? '-' : '';
  if (radix) return numberFromText(minus + BigInt(radix));
  // Neither language has such a number, so `007` is an id.
  if (/^0_*\d/.test(whole)) return written;
  return numberFromText(minus + (whole.replaceAll('_', '') || '0') + (fraction === '.' ? '.0' : fraction) + exponent);
}
