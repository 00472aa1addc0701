// Expressions that are asked only for their truth. They are most of what a chat template runs.
import { COMPARISONS } from '../python/compare';
import { Dict, isTrue, plain, type Value } from '../python/values';
import type { Expression } from '../syntax/tree';
import { compileExpression, type Place } from './expressions';
import { memberName, memberReader } from './members';
import type { Evaluate } from './scope';

type Test = Evaluate<boolean>;

export function compileCondition(node: Expression, place: Place): Test {
  const [left, right] = node.operands as [Expression, Expression];
  switch (node.type) {
    case 'not': {
      const test = compileCondition(left, place);
      return (frame) => !test(frame);
    }
    case 'and':
    case 'or': {
      const [a, b] = [compileCondition(left, place), compileCondition(right, place)];
      return node.type === 'and' ? (frame) => a(frame) && b(frame) : (frame) => a(frame) || b(frame);
    }
    case 'comparison':
      return compileComparison(node, place);
    default: {
      const value = compileExpression(node, place, 'kind');
      return node.type === 'test' ? (value as Test) : (frame) => isTrue(value(frame));
    }
  }
}

export function textOfConstant(node: Expression): string | undefined {
  return node.type === 'constant' && typeof node.value === 'string' ? node.value : undefined;
}

function compileComparison({ operators, operands }: Expression & { type: 'comparison' }, place: Place): Test {
  const [left, right] = operands as [Expression, Expression];
  const [key, text] = [textOfConstant(left), textOfConstant(right)];
  const only = operators.length === 1 ? operators[0] : undefined;
  if (text !== undefined && (only === '==' || only === '!=')) return compileIsText(left, text, only === '==', place);

  const values = operands.map((operand) => compileExpression(operand, place, 'value'));
  const comparisons = operators.map((operator) => COMPARISONS[operator]);
  const [a, b] = values as [Evaluate, Evaluate];
  const first = comparisons[0]!;
  if (key !== undefined && only === 'in') {
    return (frame) => {
      const container = b(frame);
      return container instanceof Dict ? container.has(key) : first(key, container);
    };
  }
  if (only) return (frame) => first(a(frame), b(frame));
  return (frame) => {
    let value = a(frame);
    return comparisons.every((compare, i) => compare(value, (value = values[i + 1]!(frame))));
  };
}

/** `message.role == 'user'` and its like. */
function compileIsText(node: Expression, text: string, wanted: boolean, place: Place): Test {
  const name = memberName(node);
  if (name === undefined) {
    const value = compileExpression(node, place, 'kind');
    return (frame) => (plain(value(frame)) === text) === wanted;
  }
  const subject = compileExpression(node.operands[0]!, place, 'value');
  const { slot } = subject;
  const read = memberReader(node, name);
  return (frame) => {
    const owner = slot === undefined ? subject(frame) : (frame.slots[slot] as Value);
    const json = owner instanceof Dict ? owner.json : undefined;
    return ((json ? json.get(name) : plain(read(owner))) === text) === wanted;
  };
}
