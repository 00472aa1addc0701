import { matchAt } from '../../common/sticky';
import type { Json } from '../../json/value';
import { Unconvertible } from '../types';
import { Evaluator } from './expression';
import { plainCodeAt } from './plain-code';
import { parseStatement } from './syntax';
import { Budget, type Unknown } from './value';

const BLANK = /(?:\s|\u200B|(?:#|\/\/)[^\n]*|\/\*[^]*?\*\/)*/y;

/** Reads data as Python or JavaScript prints it, from `start`. `rest` is where the text goes on after it. */
export function readLiteral(text: string, start = 0): { value: Json; rest: number } {
  const afterBlanks = (at: number): number => at + matchAt(BLANK, text, at)![0].length;
  const from = afterBlanks(start);
  const { code, end, fault } = plainCodeAt(text, from, true);
  // In brackets, both languages take it for a value and not for a statement.
  const tree = fault ?? parseStatement(`(${code})`, from - 1);
  if (tree instanceof Unconvertible) throw tree;
  const budget = new Budget(text);
  const evaluator = new Evaluator(text, budget);
  const gaps: Unknown[] = [];
  const value = budget.settle(evaluator.valueOf(tree.children[0]!.children[0]!), gaps);
  const gap = gaps[0] ?? evaluator.placeholders[0]?.code;
  if (gap) throw new Unconvertible('This is not a value. Look for missing quotes, or a missing comma.', gap.start);
  const rest = afterBlanks(end);
  return { value: value!, rest: /[,;，；]/.test(text[rest] ?? '') ? afterBlanks(rest + 1) : rest };
}
