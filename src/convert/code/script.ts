import { matchAt } from '../../common/sticky';
import type { Range } from '../../json/parse';
import { Unconvertible } from '../types';
import { Evaluator, type Call, type Placeholder, type Scope } from './expression';
import { resultOf } from './functions';
import { plainCodeAt } from './plain-code';
import { parseStatement, type Syntax } from './syntax';
import { Budget, Unknown, type Members, type Value } from './value';

export interface Statement extends Range {
  isProse: boolean;
  /** The statement in whose body it stands. */
  parent?: Statement | undefined;
  /** The statements that gave it its variables, and those that later changed its lists and objects. */
  needs: Statement[];
  /** Whether it changes a list or an object in a way that is not followed. */
  hasUnknownEffect?: boolean;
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
  placeholders: Placeholder[];
  budget: Budget;
}

/** What code calls the parts of a chat, also after machine translation. */
const NAMES = {
  messages: ['conversation', 'msgs', '信息', '消息', '对话'],
  tools: ['工具'],
  documents: ['文档', '文件'],
  model: ['模型'],
  tool_choice: ['工具选择'],
  enable_citations: [],
  temperature: [],
  max_tokens: [],
  response_format: [],
};
const KEYS = new Map(Object.entries(NAMES).flatMap(([key, others]) => [key, ...others].map((name) => [name, key])));

const BETWEEN_STATEMENTS = /(?:[\s;\u200B]|(?:#|\/\/)[^\n]*|\/\*[^]*?\*\/|```[\w-]*|>>>)*/y;
const TARGET =
  /^(?:(?:export|const|let|var) +)*(?:self\.|this\.)?([\p{L}_$][\p{L}\p{N}_$]*) *(?::[^=\n]{1,100})?\+?=(?![=>])/u;
/** A member that was copied out of an object, such as `tools: […]`, reads as an assignment. */
const MEMBER = /^([\p{L}_]+) *:(?=\s*[[{"'`\d])/u;
/** A statement with one of these must not be passed over as prose. */
export const CHAT_CODE =
  /\b(?:messages|conversation|tools)["'”]?\s*[=:]\s*\[|(?:["'“]|[{,]\s*)(?:role|parameters|角色|参数)["'”]?\s*[:：]/;

const APPEND = /^(?:append|push|附加|追加)$/;
const OTHER_CHANGE = /^(?:pop|shift|splice|remove|clear|sort|reverse|update|setdefault|popitem)$/;

/** Follows assignments and changes to lists from the top. Anything else, prose included, is passed over. */
export function readScript(text: string): Script {
  return new ScriptReader(text).read();
}

/** The key of a chat file that a variable or an argument stands for. */
export function chatKeyOf(name: string | Unknown): string | undefined {
  return typeof name === 'string' ? KEYS.get(name.toLowerCase()) : undefined;
}

export function isRequest(value: Value): value is Members {
  if (!(value instanceof Map)) return false;
  const hasList = [...value].some(([key, member]) => chatKeyOf(key) === 'messages' && Array.isArray(member));
  return hasList || (value.has('input') && value.has('model'));
}

class ScriptReader implements Scope {
  private readonly statements: Statement[] = [];
  private readonly found: Found[] = [];
  private readonly budget: Budget;
  private readonly evaluator: Evaluator;
  private readonly variables = new Map<string, Found>();
  private readonly makers = new Map<Value, Statement>();
  private statement!: Statement;

  constructor(private readonly text: string) {
    this.budget = new Budget(text);
    this.evaluator = new Evaluator(text, this.budget, this);
  }

  read(): Script {
    const { text, statements, found, budget } = this;
    for (let at = 0; (at += matchAt(BETWEEN_STATEMENTS, text, at)![0].length) < text.length;) at = this.readAt(at);
    return { statements, found, budget, placeholders: this.evaluator.placeholders };
  }

  variable(name: string): Value | undefined {
    const variable = this.variables.get(name);
    if (variable) this.statement.needs.push(variable.statement);
    return variable?.value instanceof Unknown ? undefined : variable?.value;
  }

  track(container: Value): void {
    if (!this.makers.has(container)) this.makers.set(container, this.statement);
  }

  call(call: Call, node: Syntax): Value | undefined {
    const { name, receiver, args, keywords } = call;
    const [first = null, second = null] = args;
    const unknown = new Unknown(node.start, node.end);
    if (Array.isArray(receiver)) {
      if (APPEND.test(name)) return void this.insert(receiver, receiver.length, args, unknown);
      if (name === 'extend') return void this.insert(receiver, receiver.length, first, unknown);
      if (name === 'unshift') return void this.insert(receiver, 0, args, unknown);
      if (name === 'insert' && typeof first === 'number') return void this.insert(receiver, first, [second], unknown);
    }
    if (name === 'insert' || OTHER_CHANGE.test(name)) return void this.changes(receiver, false);
    const result = resultOf(call, this.budget);
    if (result !== undefined) return result;
    if (name === 'apply_chat_template' && args.length > 0) keywords.set('messages', first);
    for (const value of [keywords, ...args, ...keywords.values()]) {
      if (isRequest(value)) this.found.push({ name: '', value, statement: this.statement });
    }
    return undefined;
  }

  visit(node: Syntax): void {
    const parent = this.statement;
    if (node.type === 'PassStatement') return;
    if (!/(?:Statement|Declaration)$/.test(node.type)) return this.follow(node);
    this.begin(node, parent).isProse = false;
    this.follow(node);
    this.statement = parent;
  }

  /** Reads the statement at `start`, or else passes over one line. Gives where to go on. */
  private readAt(start: number): number {
    const { text } = this;
    const { code: written, end, fault } = plainCodeAt(text, start);
    // A comma at the end belongs to the list or call that the statement was copied out of.
    const plain = written.trimEnd().replace(/,$/, '');
    const code = chatKeyOf(MEMBER.exec(plain)?.[1] ?? '') ? plain.replace(':', '=') : plain;
    const parsed = /[=([{]/.test(code) ? parseStatement(code, start) : undefined;
    const problem = parsed instanceof Unconvertible && Number(parsed.at) < start + code.length ? parsed : fault;
    if (parsed && !problem && !(parsed instanceof Unconvertible)) {
      for (const child of parsed.children) {
        this.begin({ start: child.start, end: Math.min(child.end, end) }).isProse = false;
        this.follow(child);
      }
      return end;
    }
    this.budget.spend(end - start);
    const name = TARGET.exec(code)?.[1];
    const why = problem ?? parsed;
    if (why instanceof Unconvertible) {
      const understood = code.slice(0, Number(why.at) - start);
      if ((chatKeyOf(name ?? '') && /=\s*\[/.test(understood)) || CHAT_CODE.test(understood)) throw why;
    }
    // What is left of a docstring that stands alone is no code, so it is passed over whole.
    const lineEnd =
      !fault && /^[a-z]?(?:"""|''')/.test(code) ? end : start + matchAt(/[^\n]*/y, text, start)![0].length;
    this.begin({ start, end: lineEnd }).isProse = !name && !/^(?:import|from)\b/.test(code);
    if (name) this.assign(name, new Unknown(start, lineEnd));
    return lineEnd;
  }

  private begin({ start, end }: Range, parent?: Statement): Statement {
    this.statement = {
      start,
      end,
      isProse: true,
      parent,
      needs: parent ? [parent] : [],
    };
    this.statements.push(this.statement);
    return this.statement;
  }

  private follow(node: Syntax): void {
    const { type, children } = node;
    if (/^(?:AssignStatement|UpdateStatement|AssignmentExpression|(?:Variable|Property)Declaration)$/.test(type)) {
      this.followAssignments(children);
    } else if (type === 'DeleteStatement') {
      for (const { children: parts } of children) if (parts[0]) this.changes(this.evaluator.valueOf(parts[0]), false);
    } else if (type.endsWith('Expression') && type !== 'SequenceExpression') {
      this.assign('', this.evaluator.valueOf(node));
    } else {
      for (const child of children) this.visit(child);
    }
  }

  /** Takes `a = b = 1`, `a: T = 1`, `a += 1` and `const a = 1, b = 2`. Unpacking leaves its names unknown. */
  private followAssignments(nodes: Syntax[]): void {
    const parts = nodes.filter(({ type }) => !/^(?:TypeDef|TypeAnnotation|;)$/.test(type));
    const isOperator = (node: Syntax | undefined): boolean => /^(?:AssignOp|UpdateOp|Equals)$/.test(node?.type ?? '');
    let targets: Syntax[] = [];
    parts.forEach((operator, i) => {
      if (!isOperator(operator)) return;
      targets.push(parts[i - 1]!);
      if (isOperator(parts[i + 2])) return;
      const isTuple = operator.type !== 'Equals' && parts.some(({ type }) => type === ',');
      const value = this.evaluator.valueOf(parts[i + 1]!);
      const unknown = new Unknown(parts[i + 1]!.start, parts.at(-1)!.end);
      for (const target of targets) {
        if (operator.type !== 'UpdateOp') this.store(target, isTuple ? unknown : value);
        else this.update(target, this.evaluator.textOf(operator).startsWith('+') ? value : undefined, unknown);
      }
      targets = [];
    });
  }

  private update(target: Syntax, added: Value | undefined, unknown: Unknown): void {
    const value = this.evaluator.valueOf(target);
    if (Array.isArray(value) && added !== undefined) this.insert(value, value.length, added, unknown);
    else this.store(target, (added === undefined ? undefined : this.evaluator.join(value, added)) ?? unknown);
  }

  private store(target: Syntax, value: Value): void {
    const name = this.evaluator.textOf(target).replace(/^(?:self|this)\.(?=[\p{L}\p{N}_$]+$)/u, '');
    if (target.type !== 'MemberExpression' || !/[.[［【]/.test(name)) return this.assign(name, value);
    const [owner, key] = [this.evaluator.valueOf(target.children[0]!), this.evaluator.keyOf(target)];
    const isMember = owner instanceof Map && typeof key === 'string';
    const isItem = Array.isArray(owner) && typeof key === 'number' && owner.at(key) !== undefined;
    if (isMember) owner.set(key, value);
    if (isItem) owner.splice(key, 1, value);
    this.changes(owner, isMember || isItem);
  }

  private assign(name: string, value: Value): void {
    const found = { name, value, statement: this.statement };
    if (name) this.variables.set(name, found);
    if (!(value instanceof Unknown)) this.found.push(found);
  }

  /** Half a message would be worse than none, so one that is not wholly known leaves a gap in the list. */
  private insert(list: Value[], index: number, items: Value, unknown: Unknown): void {
    const known = Array.isArray(items) ? items.filter((item) => this.budget.known(item) !== undefined) : [];
    const isWhole = Array.isArray(items) && known.length === items.length;
    const after = list.splice(index);
    this.budget.spend(after.length);
    for (const item of [...known, ...(isWhole ? [] : [unknown]), ...after]) list.push(item);
    this.changes(list, true);
  }

  private changes(container: Value | undefined, isFollowed: boolean): void {
    const maker = this.makers.get(container ?? null);
    maker?.needs.push(this.statement);
    if (maker && !isFollowed) this.statement.hasUnknownEffect = true;
  }
}
