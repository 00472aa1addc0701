import { printJson } from '../../json/print';
import { ExactNumber, numberFromText } from '../../json/value';
import { MAX_DEPTH } from '../../json/well-formed';
import { cleanDoc, stringValue } from './strings';
import { entriesOf, type Syntax } from './syntax';
import { Unknown, type Budget, type Members, type Value } from './value';

export interface Call {
  /** The last name before the bracket, such as `append`. */
  name: string;
  /** What stands before that name's dot. */
  receiver: Value | undefined;
  args: Value[];
  keywords: Members;
}

/** What the code around an expression gives it. `variable` and `call` give `undefined` for what they do not know. */
export interface Scope {
  variable(name: string): Value | undefined;
  call(call: Call, node: Syntax): Value | undefined;
  /** Gets the parts of an expression that is not followed, since a function's body may hold the conversation. */
  visit(node: Syntax): void;
  /** Called with each list and object that an expression gives. */
  track(container: Value[] | Members): void;
}

/** A text that stands in a string for a value which only running the code would give. */
export interface Placeholder {
  code: Unknown;
  text: string;
}

const WORDS = new Map(Object.entries({ true: true, True: true, false: false, False: false, null: null, None: null }));
const NUMBER = /^([-+]?)\s*(?:(0[xob][\da-f_]+)|([\d_]*)(\.\d*)?(e[-+]?\d+)?)n?$/i;
const SPREAD = /^(?:Spread|\*\*?)$/;
/** Nesting is limited already, but a chain such as `a + b + …` is as deep as it is long. */
const MAX_CHAIN = 4 * MAX_DEPTH;

/** Gives expressions their values. Nothing is run: what is no literal or known name is `Unknown`. */
export class Evaluator {
  readonly placeholders: Placeholder[] = [];
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly budget: Budget,
    /** Without one, the text is data, which has no names and no calls. */
    private readonly scope?: Scope,
  ) {}

  valueOf(node: Syntax): Value {
    const value = ++this.depth > MAX_CHAIN ? undefined : this.known(node);
    this.depth--;
    if (Array.isArray(value) || value instanceof Map) this.scope?.track(value);
    return value === undefined ? new Unknown(node.start, node.end) : value;
  }

  textOf({ start, end }: Syntax | Unknown): string {
    return this.text.slice(start, end);
  }

  /** `+` of two texts or two lists. What is known of either side is kept. */
  join(left: Value, right: Value): Value | undefined {
    const sides = [left, right];
    if (sides.every((side) => Array.isArray(side) || side instanceof Unknown) && sides.some(Array.isArray)) {
      const joined = sides.flat();
      this.budget.spend(joined.length);
      return joined;
    }
    if (typeof left !== 'string' && typeof right !== 'string') return undefined;
    const [before, after] = sides.map((side) => (side instanceof Unknown ? this.placeholder(side) : wordsOf(side)));
    if (before === undefined || after === undefined) return undefined;
    this.budget.spend(after.length);
    return before + after;
  }

  /** The name or index after a member expression's dot or in its brackets. */
  keyOf({ children }: Syntax): Value {
    const last = children.at(-1)!;
    if (last.type === 'PropertyName') return this.textOf(last);
    const inside = (last.type === 'Subscript' ? last.children : children.slice(1)).slice(1, -1);
    return inside.length === 1 ? this.valueOf(inside[0]!) : new Unknown(last.start, last.end);
  }

  private known(node: Syntax): Value | undefined {
    const { type, children } = node;
    const [first, second, third] = children;
    switch (type) {
      case 'VariableName':
      case 'Boolean':
      case 'BooleanLiteral':
      case 'None':
      case 'null':
        return this.named(this.textOf(node));
      case 'Number':
      case 'UnaryExpression':
        return numberOf(this.textOf(node));
      case 'String':
      case 'FormatString':
      case 'TemplateString':
        return stringValue(this.text, node, (placeholder) => this.filled(placeholder));
      case 'ContinuedString':
        // Python joins strings that stand side by side. In JSON, that is a missing comma.
        if (!this.scope && this.text[first!.start] !== "'") return new Unknown(second!.start, node.end);
        return children.map((child) => wordsOf(this.valueOf(child))).join('');
      case 'ArrayExpression':
      case 'TupleExpression':
        return entriesOf(node).flatMap((entry) => this.items(entry));
      case 'DictionaryExpression':
      case 'SetExpression':
      case 'ObjectExpression':
        return this.object(node);
      case 'ParenthesizedExpression':
      case 'AwaitExpression':
        return this.valueOf(second!);
      case 'BinaryExpression':
        if (/^(?:as|satisfies)$/.test(second!.type)) return this.valueOf(first!);
        if (this.scope && this.textOf(second!) === '+') return this.join(this.valueOf(first!), this.valueOf(third!));
        break;
      case 'MemberExpression':
        if (/^(?:self|this)$/.test(this.textOf(first!))) return this.named(this.textOf(children.at(-1)!));
        return memberOf(this.valueOf(first!), this.keyOf(node));
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node, type === 'NewExpression' ? second! : first!);
      case 'TaggedTemplateExpression':
        if (/^(?:dedent|outdent|stripIndent)$/.test(this.textOf(first!)))
          return cleanDoc(this.valueOf(second!) as string);
    }
    for (const child of children) this.scope?.visit(child);
    return undefined;
  }

  private named(name: string): Value | undefined {
    return WORDS.has(name) ? WORDS.get(name) : this.scope?.variable(name);
  }

  /** A placeholder with a conversion or a format, such as `{price:.2f}`, has more than its expression. */
  private filled(node: Syntax): string {
    const inside = node.children.slice(1, -1);
    const words = inside.length === 1 ? wordsOf(this.valueOf(inside[0]!)) : undefined;
    this.budget.spend(words?.length ?? 0);
    return words ?? this.placeholder(new Unknown(node.start, node.end), this.textOf(node));
  }

  private placeholder(code: Unknown, text = `{${this.textOf(code)}}`): string {
    this.budget.spend(text.length);
    this.placeholders.push({ code, text });
    return text;
  }

  private items([first, ...rest]: Syntax[]): Value[] {
    if (rest.length === 0) return [this.valueOf(first!)];
    const spread = SPREAD.test(first!.type) ? this.join([], this.valueOf(rest[0]!)) : undefined;
    return Array.isArray(spread) ? spread : [new Unknown(first!.start, rest.at(-1)!.end)];
  }

  private object(node: Syntax): Members {
    const members: Members = new Map();
    for (const entry of entriesOf(node))
      this.addMember(members, entry[0]!.type === 'Property' ? entry[0]!.children : entry);
    return members;
  }

  /** Takes `key: value`, `key=value`, a spread, or JavaScript's `key` alone, which Python reads as a set's. */
  private addMember(members: Members, entry: Syntax[]): void {
    const [first, last] = [entry[0]!, entry.at(-1)!];
    const isWord = /^(?:VariableName|PropertyDefinition)$/.test(first.type);
    const value = entry.length === 1 ? this.named(this.textOf(first)) : this.valueOf(last);
    if (SPREAD.test(first.type) && value instanceof Map) {
      this.budget.spend(value.size);
      for (const [key, member] of value) members.set(key, member);
      return;
    }
    const written = first.type === '[' ? entry[1]! : first;
    const key = isWord ? this.textOf(first) : entry.length > 2 ? wordsOf(this.valueOf(written)) : undefined;
    const gap = new Unknown(first.start, last.end);
    members.set(key ?? gap, value === undefined ? gap : value);
  }

  private call(node: Syntax, callee: Syntax): Value | undefined {
    const list = node.children.at(-1)!;
    if (list.type !== 'ArgList') return undefined;
    const isMethod = callee.type === 'MemberExpression';
    const receiver = isMethod ? this.valueOf(callee.children[0]!) : undefined;
    const keywords: Members = new Map();
    const args = entriesOf(list).flatMap((entry) => {
      if (entry[1]?.type !== 'AssignOp' && entry[0]!.type !== '**') return this.items(entry);
      this.addMember(keywords, entry);
      return [];
    });
    const name = this.textOf(isMethod ? callee.children.at(-1)! : callee);
    if (!isMethod && callee.type !== 'VariableName') this.scope?.visit(callee);
    return this.scope?.call({ name, receiver, args, keywords }, node);
  }
}

/** A text or a number, as it reads inside a longer text. */
export function wordsOf(value: Value | undefined): string | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || value instanceof ExactNumber ? printJson(value) : undefined;
}

function memberOf(value: Value, key: Value): Value | undefined {
  if (value instanceof Map) return typeof key === 'string' ? value.get(key) : undefined;
  return Array.isArray(value) && typeof key === 'number' ? value.at(key) : undefined;
}

function numberOf(written: string): Value | undefined {
  const [match, sign, radix, whole = '', fraction = '', exponent = ''] = NUMBER.exec(written) ?? [];
  if (!match || !/\d/.test(radix ?? whole + fraction) || /^0[ob].*[a-f]/i.test(radix ?? '')) return undefined;
  const minus = sign === '-' ? '-' : '';
  if (radix) return numberFromText(minus + BigInt(radix.replaceAll('_', '')));
  // Neither language has such a number, so `007` is an id.
  if (/^0_*\d/.test(whole)) return written;
  return numberFromText(minus + (whole.replaceAll('_', '') || '0') + (fraction === '.' ? '.0' : fraction) + exponent);
}
