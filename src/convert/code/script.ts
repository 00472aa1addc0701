import { parseValue, type Range } from '../../json/parse';
import { printJson, printSpaced } from '../../json/print';
import { Unconvertible } from '../types';
import { ExpressionReader, type Call, type Scope } from './expression';
import { chatKeyOf } from './names';
import { Scanner } from './scanner';
import { Budget, TooLarge, Unknown, type Members, type Value } from './value';

export interface Statement extends Range {
  isProse: boolean;
  /** The statements that gave it its variables, and those that later added to its list. */
  needs: Statement[];
}

/** A value that the code assigned, stated bare, or passed to a call as a request. Only the first has a name. */
export interface Found {
  name: string;
  value: Value;
  statement: Statement;
}

export interface Script {
  statements: Statement[];
  found: Found[];
  budget: Budget;
}

const DECORATION = /```[\w-]*|>>>|(?:(?:export|default|const|let|var|return|with)[ \t]+)+/y;
const TARGET = /(?:self\.|this\.)?([\p{L}_$][\p{L}\p{N}_$]*)[^\S\n]*(?::[^=\n]{1,100})?(\+?)[=＝](?![=>])/uy;
const KEYWORD = /^(?:import|from|def|class|for|while|if|else|elif|try|except|async|function)\b/;
/** The head of a JavaScript function, whose body is read as statements. */
const FUNCTION_HEAD = /[^\n]{0,200}(?:=>|\)(?::[^\n={]{1,60})?)[ \t]*\{[ \t]*\r?\n/y;
/** A statement with one of these must not be passed over as prose. */
const CHAT_CODE = /\b(?:messages|conversation|tools)["'”]?\s*[=:]\s*\[|["'“](?:role|parameters|角色|参数)["'”]\s*[:：]/;

const APPEND = /^(?:append|push|附加|追加)$/;
const MESSAGE_CLASS = /^(System|User|Human|Assistant|AI|Tool|Chat)Message$/;

/** Follows assignments and appends from the top. Anything else, prose included, is passed over. */
export function readScript(text: string): Script {
  const reader = new ScriptReader(text);
  while (reader.next());
  return reader;
}

class ScriptReader implements Script, Scope {
  readonly statements: Statement[] = [];
  readonly found: Found[] = [];
  readonly budget: Budget;
  private readonly scanner: Scanner;
  private readonly expressions: ExpressionReader;
  private readonly variables = new Map<string, Found>();
  private readonly makers = new Map<Value, Statement>();
  private statement!: Statement;

  constructor(private readonly text: string) {
    this.budget = new Budget(text);
    this.scanner = new Scanner(text);
    this.expressions = new ExpressionReader(this.scanner, this.budget, this);
  }

  next(): boolean {
    const { scanner } = this;
    do scanner.skipLineBreaks();
    while (scanner.eat(';') || scanner.match(DECORATION));
    if (scanner.peek() === '') return false;
    this.statement = { start: scanner.at, end: scanner.at, isProse: true, needs: [] };
    this.statements.push(this.statement);
    const isKeyword = KEYWORD.test(this.text.slice(scanner.at, scanner.at + 10));
    FUNCTION_HEAD.lastIndex = scanner.at;
    const isHead = FUNCTION_HEAD.test(this.text);
    const [, name = '', plus] = scanner.match(TARGET) ?? [];
    this.statement.isProse = !(name || isKeyword || isHead);
    if (isHead || (isKeyword && !name)) this.passOver(name);
    else this.follow(name, plus === '+');
    this.statement.end = scanner.at;
    return true;
  }

  variable(name: string): Value | undefined {
    const variable = this.variables.get(name);
    if (variable) this.statement.needs.push(variable.statement);
    return variable?.value instanceof Unknown ? undefined : variable?.value;
  }

  call({ name, receiver, args, keywords }: Call): Value | undefined {
    const [first = null] = args;
    this.statement.isProse = false;
    if (Array.isArray(receiver) && APPEND.test(name)) return void this.append(receiver, args);
    if (Array.isArray(receiver) && name === 'extend') return void this.append(receiver, first);
    if (typeof receiver === 'string' && /^(?:strip|trim)$/.test(name) && args.length === 0) return receiver.trim();
    if (name === 'dict' && args.length === 0) return keywords;
    const role = MESSAGE_CLASS.exec(name)?.[1]!.toLowerCase();
    if (role) return new Map([['role', role], ...(args.length > 0 ? [['content', first] as const] : []), ...keywords]);

    if (name === 'apply_chat_template' && args.length > 0) keywords.set('messages', first);
    for (const value of [keywords, ...args, ...keywords.values()]) {
      if (isRequest(value)) this.found.push({ name: '', value, statement: this.statement });
    }
    if (/^(?:loads|parse)$/.test(name) && typeof first === 'string') return parseValue(first);
    const known = /^(?:dumps|stringify)$/.test(name) ? this.budget.known(first) : undefined;
    return known === undefined ? undefined : name === 'dumps' ? printSpaced(known) : printJson(known);
  }

  private follow(name: string, adds: boolean): void {
    const { scanner } = this;
    try {
      scanner.skipLineBreaks();
      const value = this.expressions.read();
      // Documentation has stray closers, and `with` has a colon after its call.
      while (scanner.eat(')') || scanner.eat(':'));
      const isWhole = ';\n'.includes(scanner.peek());
      if (!isWhole && name) scanner.fail('The statement should end before this.');
      if (!isWhole) this.passOver(name);
      else if (adds) this.addTo(name, value);
      else this.assign(name, value);
    } catch (error) {
      if (!(error instanceof Unconvertible) || error instanceof TooLarge) throw error;
      this.passOver(name, error);
    }
  }

  private assign(name: string, value: Value): void {
    const found = { name, value, statement: this.statement };
    if (name) this.variables.set(name, found);
    if (Array.isArray(value) && !this.makers.has(value)) this.makers.set(value, this.statement);
    if (!(value instanceof Unknown)) this.found.push(found);
  }

  private addTo(name: string, more: Value): void {
    const value = this.variable(name) ?? null;
    if (Array.isArray(value)) this.append(value, more);
    else this.assign(name, this.expressions.join(value, more) ?? new Unknown(this.statement.start, this.scanner.at));
  }

  /** Half a message would be worse than none, so what is not wholly known is skipped. */
  private append(list: Value[], items: Value): void {
    const known = this.budget.known(items);
    if (!Array.isArray(known)) return;
    for (const item of known) list.push(item);
    this.makers.get(list)?.needs.push(this.statement);
  }

  private passOver(name: string, fault?: Unconvertible): void {
    const { scanner, statement, text } = this;
    const read = text.slice(statement.start, scanner.at);
    const isChatList = chatKeyOf(name) !== undefined && /[=＝]\s*[[［]/.test(read);
    if (fault && (isChatList || CHAT_CODE.test(read))) throw fault;
    this.budget.spend(read.length);
    const lineEnd = text.indexOf('\n', statement.start);
    scanner.at = lineEnd < 0 ? text.length : lineEnd;
    scanner.depth = 0;
    if (name) this.assign(name, new Unknown(statement.start, scanner.at));
  }
}

export function isRequest(value: Value): value is Members {
  if (!(value instanceof Map)) return false;
  const hasList = [...value].some(([key, member]) => chatKeyOf(key) === 'messages' && Array.isArray(member));
  return hasList || (value.has('input') && value.has('model'));
}
