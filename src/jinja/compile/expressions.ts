import { raise, syntaxError } from '../fault';
import { builtinNamed, findBuiltin, spendOn } from '../library/filters';
import { getAttribute, getItem } from '../python/access';
import { dictOf, itemsOf, slice } from '../python/collections';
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
  undefinedBecause,
} from '../python/values';
import type { Entry, Keywords, Str, Value } from '../python/values';
import { namesIn, type Expression, type Label } from '../syntax/tree';
import { compileCondition, textOfConstant } from './conditions';
import { compileMember, memberName, type Use } from './members';
import type { Evaluate, Frame, Scope } from './scope';

export interface Place {
  scope: Scope;
  /** Under an `if`, an unknown filter or test is an error only when it is reached. */
  isConditional?: boolean;
  isInLoop?: boolean;
}

type Operands = [Evaluate, Evaluate, Evaluate, Evaluate];

export function compileExpression(node: Expression, place: Place, use: Use = 'all'): Evaluate {
  if (node.type === 'not' || node.type === 'comparison') return compileCondition(node, place);
  if (node.type === 'conditional') return compileConditional(node, place, use);
  if (isSum(node)) return compileSum(node, place, concat);
  if (isNegativeBase(node)) {
    const [base, exponent] = node.operands as [Expression, Expression];
    return compileExpression(
      { type: 'negative', operands: [{ ...node, operands: [base.operands[0]!, exponent] }] },
      place,
    );
  }
  const operands = node.operands.map((operand, i) => compileExpression(operand, place, useOfOperand(node, i, use)));
  const [a, b, c, d] = operands as Operands;
  const member = memberName(node);
  if (member !== undefined) return compileMember(node, member, a, use);
  switch (node.type) {
    case 'constant': {
      const { value } = node;
      return () => value;
    }
    case 'name':
      return place.scope.reader(node.name);
    case 'attribute': {
      const { name } = node;
      return (frame) => getAttribute(a(frame), name);
    }
    case 'item':
      return (frame) => getItem(a(frame), b(frame));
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
    case 'call':
      return compileCall(operands, node.labels, call);
    case 'filter':
    case 'test': {
      const { type, name, labels, line } = node;
      if (!findBuiltin(type, name) && !place.isConditional) syntaxError(`No ${type} named '${name}'.`, line);
      const builtin = builtinNamed(type, name);
      const bare = labels.length === 0 && builtin.bare;
      if (bare && asksOnlyKind(node)) return (frame) => bare(a(frame));
      if (bare) return (frame) => bare(spendOn(a(frame)));
      return compileCall(operands, labels, (subject, args, keywords) => builtin(spendOn(subject), args, keywords));
    }
  }
}

const KIND_TESTS = new Set('defined undefined none true false boolean string mapping iterable sequence'.split(' '));

function asksOnlyKind(node: Expression): boolean {
  return node.type === 'test' && KIND_TESTS.has(node.name);
}

function useOfOperand(node: Expression, position: number, use: Use): Use {
  switch (node.type) {
    case 'and':
    case 'or':
      return use;
    case 'attribute':
    case 'item':
      return use === 'all' && position === 0 ? 'all' : 'value';
    case 'test':
      return asksOnlyKind(node) ? 'kind' : node.name === 'sameas' ? 'all' : 'value';
    case 'filter':
      return node.name === 'length' ? 'value' : 'all';
    default:
      return 'all';
  }
}

function compileConditional({ operands: [value, test, other] }: Expression, outer: Place, use: Use): Evaluate {
  const place = { ...outer, isConditional: true };
  const chosen = compileExpression(value!, place, use);
  const condition = compileCondition(test!, place);
  const otherwise = other ? compileExpression(other, place, use) : () => NO_ELSE;
  return (frame) => (condition(frame) ? chosen(frame) : otherwise(frame));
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

export function isSum(node: Expression): boolean {
  return node.type === 'arithmetic' && node.operator === '+';
}

function termsOf(node: Expression): Expression[] {
  return isSum(node) ? [...termsOf(node.operands[0]!), node.operands[1]!] : [node];
}

/** Adds from left to right, but joins the plain strings that a sum starts with in one go: with `join`, if that is all. */
export function compileSum(node: Expression, place: Place, join: (strings: Str[], frame: Frame) => Str): Evaluate {
  const terms = termsOf(node).map((term) => textOfConstant(term) ?? compileExpression(term, place));
  return (frame) => {
    let strings: Str[] | undefined;
    let total: Value = '';
    let i = 0;
    for (; i < terms.length; i++) {
      const term = terms[i]!;
      total = typeof term === 'string' ? term : term(frame);
      if (!isStr(total) || isMarkup(total)) break;
      (strings ??= new Array<Str>(terms.length))[i] = total;
    }
    if (i === terms.length) return join(strings!, frame);
    if (strings) total = add(concat(strings.slice(0, i)), total);
    while (++i < terms.length) {
      const term = terms[i]!;
      total = add(total, typeof term === 'string' ? term : term(frame));
    }
    return total;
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
