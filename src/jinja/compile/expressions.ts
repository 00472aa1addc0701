import { raise, syntaxError } from '../fault';
import { builtinNamed, findBuiltin, spendOn } from '../library/filters';
import { Namespace } from '../library/globals';
import { getAttribute, getItem, isDictAttribute } from '../python/access';
import { dictOf, itemsOf, slice } from '../python/collections';
import { COMPARISONS } from '../python/compare';
import { negate } from '../python/numbers';
import { add, numericOperand, operate } from '../python/operators';
import { requireDefined, toStr } from '../python/print';
import { strArgument } from '../python/signature';
import { concat, textOf } from '../python/tracing';
import {
  Dict,
  isInstance,
  isMarkup,
  isStr,
  isTrue,
  plain,
  Sequence,
  typeName,
  Undefined,
  undefinedBecause,
} from '../python/values';
import type { Entry, Keywords, Str, Value } from '../python/values';
import { namesIn, type Expression, type Label } from '../syntax/tree';
import type { Evaluate, Frame, Scope } from './scope';

export interface Place {
  scope: Scope;
  /** Under an `if`, an unknown filter or test is an error only when it is reached. */
  isConditional?: boolean;
  isInLoop?: boolean;
}

type Operands = [Evaluate, Evaluate, Evaluate, Evaluate];

/** A value that is only tested or compared is not `isPrintable`, and goes without tracing. */
export function compileExpression(node: Expression, outer: Place, isPrintable = true): Evaluate {
  if (isSum(node)) return compileSum(node, outer, concat);
  if (isNegativeBase(node)) {
    const [base, exponent] = node.operands as [Expression, Expression];
    return compileExpression(
      { type: 'negative', operands: [{ ...node, operands: [base.operands[0]!, exponent] }] },
      outer,
    );
  }
  const place = node.type === 'conditional' ? { ...outer, isConditional: true } : outer;
  const passesOn = node.type === 'and' || node.type === 'or' ? isPrintable : !onlyInspects(node);
  const operands = node.operands.map((operand) => compileExpression(operand, place, passesOn));
  const [a, b, c, d] = operands as Operands;
  switch (node.type) {
    case 'constant': {
      const { value } = node;
      return () => value;
    }
    case 'name':
      return place.scope.reader(node.name);
    case 'attribute':
      return compileMember(a, node.name, getAttribute, isPrintable);
    case 'item': {
      const key = node.operands[1]!;
      if (key.type === 'constant' && typeof key.value === 'string')
        return compileMember(a, key.value, getItem, isPrintable);
      return (frame) => getItem(a(frame), b(frame));
    }
    case 'slice':
      return (frame) => slice(a(frame), b(frame), c(frame), d(frame));
    case 'list':
    case 'tuple': {
      const { type } = node;
      return (frame) => new Sequence(evaluateAll(operands, frame), type);
    }
    case 'dict':
      return (frame) => dictOf(inPairs(evaluateAll(operands, frame)));
    case 'concat':
      return (frame) => concat(operands.map((operand) => toStr(operand(frame))));
    case 'arithmetic': {
      const { operator } = node;
      return (frame) => operate(operator, a(frame), b(frame));
    }
    case 'negative':
    case 'positive': {
      const isNegative = node.type === 'negative';
      return (frame) => {
        const value = a(frame);
        requireDefined(value);
        return isNegative ? negate(numericOperand(value, 'unary -')) : numericOperand(value, 'unary +');
      };
    }
    case 'comparison':
      return compileComparison(node, operands);
    case 'not':
      return (frame) => !isTrue(a(frame));
    case 'and':
      return (frame) => {
        const left = a(frame);
        return isTrue(left) ? b(frame) : left;
      };
    case 'or':
      return (frame) => {
        const left = a(frame);
        return isTrue(left) ? left : b(frame);
      };
    case 'conditional': {
      const otherwise = operands[2] ?? (() => NO_ELSE);
      return (frame) => (isTrue(b(frame)) ? a(frame) : otherwise(frame));
    }
    case 'call':
      return compileCall(operands, node.labels, call);
    case 'filter':
    case 'test': {
      const { type, name, labels, line } = node;
      if (!findBuiltin(type, name) && !place.isConditional) syntaxError(`No ${type} named '${name}'.`, line);
      const builtin = builtinNamed(type, name);
      const bare = labels.length === 0 && builtin.bare;
      if (bare) return (frame) => bare(spendOn(a(frame)));
      return compileCall(operands, labels, (subject, args, keywords) => builtin(spendOn(subject), args, keywords));
    }
  }
}

function onlyInspects(node: Expression): boolean {
  return node.type === 'comparison' || node.type === 'not' || (node.type === 'test' && node.name !== 'sameas');
}

const NO_ELSE = undefinedBecause('an inline if-expression evaluated to false and no else section was defined.');

/** Jinja hands `(-2) ** n` to Python as `-2 ** n`, which negates last. With a constant `n` it does not. */
function isNegativeBase(node: Expression): boolean {
  if (node.type !== 'arithmetic' || node.operator !== '**') return false;
  const [base, exponent] = node.operands as [Expression, Expression];
  return base.type === 'negative' && namesIn(base).length === 0 && namesIn(exponent).length > 0;
}

function evaluateAll(operands: Evaluate[], frame: Frame): Value[] {
  return operands.map((operand) => operand(frame));
}

function* inPairs(values: Value[]): Generator<Entry> {
  for (let i = 0; i < values.length; i += 2) yield [values[i] as Value, values[i + 1] as Value];
}

/** Reading a message's member is most of what a chat template does, so it skips the general look-up. */
function compileMember(
  subject: Evaluate,
  name: string,
  lookUp: (owner: Value, name: string) => Value,
  isPrintable: boolean,
): Evaluate {
  if (isDictAttribute(name)) return (frame) => lookUp(subject(frame), name);
  return (frame) => {
    const owner = subject(frame);
    let member;
    if (owner instanceof Dict) member = isPrintable ? owner.get(name) : owner.peek(name);
    else if (owner instanceof Namespace) member = owner.attribute(name);
    else return lookUp(owner, name);
    return member === undefined ? new Undefined(name, owner) : member;
  };
}

export function isSum(node: Expression): boolean {
  return node.type === 'arithmetic' && node.operator === '+';
}

function termsOf(node: Expression): Expression[] {
  return isSum(node) ? [...termsOf(node.operands[0]!), node.operands[1]!] : [node];
}

/** Adds from left to right, but joins the plain strings that a sum starts with in one go: with `join`, if that is all. */
export function compileSum(node: Expression, place: Place, join: (strings: Str[], frame: Frame) => Str): Evaluate {
  const terms = termsOf(node).map((term) => compileExpression(term, place));
  return (frame) => {
    let i = 0;
    let total = terms[i++]!(frame);
    if (isStr(total) && !isMarkup(total)) {
      const strings = new Array<Str>(terms.length);
      for (; isStr(total) && !isMarkup(total); total = terms[i++]!(frame)) {
        strings[i - 1] = total;
        if (i === terms.length) return join(strings, frame);
      }
      total = add(concat(strings.slice(0, i - 1)), total);
    }
    while (i < terms.length) total = add(total, terms[i++]!(frame));
    return total;
  };
}

function compileComparison(node: Expression & { type: 'comparison' }, operands: Evaluate[]): Evaluate {
  const comparisons = node.operators.map((operator) => COMPARISONS[operator]);
  const [a, b] = operands as Operands;
  const first = comparisons[0]!;
  const [sought, last] = [node.operands[0]!, node.operands.at(-1)!];
  if (node.operators.join() === '==' && last.type === 'constant' && typeof last.value === 'string') {
    const text = last.value;
    return (frame) => {
      const value = a(frame);
      return (typeof value === 'string' ? value : plain(value)) === text;
    };
  }
  if (node.operators.join() === 'in' && sought.type === 'constant' && typeof sought.value === 'string') {
    const key = sought.value;
    return (frame) => {
      const container = b(frame);
      return container instanceof Dict ? container.has(key) : first(key, container);
    };
  }
  if (comparisons.length === 1) return (frame) => first(a(frame), b(frame));
  return (frame) => {
    let left = a(frame);
    return comparisons.every((compare, i) => compare(left, (left = operands[i + 1]!(frame))));
  };
}

export function call(callee: Value, args: Value[], keywords?: Keywords): Value {
  requireDefined(callee);
  const value = plain(callee);
  if (isInstance(value) && value.call) return value.call(args, keywords);
  return raise('TypeError', `'${typeName(callee)}' object is not callable`);
}

/** The first operand is the subject, and the others are the arguments that `labels` describes. */
export function compileCall<Result>(
  operands: Evaluate[],
  labels: Label[],
  apply: (subject: Value, args: Value[], keywords: Keywords | undefined, frame: Frame) => Result,
): Evaluate<Result> {
  const [subject, ...values] = operands as [Evaluate, ...Evaluate[]];
  if (values.length === 0) return (frame) => apply(subject(frame), [], undefined, frame);
  if (labels.every((label) => label === ''))
    return (frame) => apply(subject(frame), evaluateAll(values, frame), undefined, frame);
  return (frame) => {
    const target = subject(frame);
    let args: Value[] = [];
    const keywords: Keywords = new Map();
    for (const [i, label] of labels.entries()) {
      const value = values[i]!(frame);
      if (label === '') args.push(value);
      else if (label === '*') args = args.concat(itemsOf(value));
      else if (label === '**') addKeywords(keywords, value);
      else keywords.set(label, value);
    }
    return apply(target, args, keywords, frame);
  };
}

function addKeywords(keywords: Keywords, mapping: Value): void {
  requireDefined(mapping);
  if (!(mapping instanceof Dict)) raise('TypeError', `argument after ** must be a mapping, not ${typeName(mapping)}`);
  for (const [key, value] of mapping.entries()) {
    const name = textOf(strArgument(key));
    if (keywords.has(name)) raise('TypeError', `got multiple values for keyword argument '${name}'`);
    keywords.set(name, value);
  }
}
