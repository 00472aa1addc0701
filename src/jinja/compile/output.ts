// `{{ … }}`. Where it can, it writes straight into the output, and so makes no string whose spans must then be copied.
import { writeAsJson } from '../library/tojson';
import { toStr } from '../python/print';
import { isInstance, plain, type Str } from '../python/values';
import type { Expression } from '../syntax/tree';
import { call, compileCall, compileExpression, compileSum, isSum, type Place } from './expressions';
import type { Evaluate, Frame } from './scope';

export function compileOutput(node: Expression, place: Place): Evaluate<void> {
  const operands = (): Evaluate[] => node.operands.map((operand) => compileExpression(operand, place));
  if (node.type === 'filter' && node.name === 'tojson') {
    return compileCall(operands(), node.labels, (value, args, keywords, { out }) =>
      writeAsJson(out, value, args, keywords),
    );
  }
  if (node.type === 'call') {
    return compileCall(operands(), node.labels, (callee, args, keywords, { out }) => {
      const macro = plain(callee);
      if (isInstance(macro) && macro.callInto) macro.callInto(out, args, keywords);
      else out.write(toStr(call(callee, args, keywords)));
    });
  }
  if (node.type === 'concat') {
    const terms = operands();
    return (frame) => {
      for (const term of terms) frame.out.write(toStr(term(frame)));
    };
  }
  const value = isSum(node) ? compileSum(node, place, writeTerms) : compileExpression(node, place);
  return (frame) => {
    const result = value(frame);
    if (result !== '') frame.out.write(toStr(result));
  };
}

function writeTerms(terms: Str[], { out }: Frame): '' {
  for (const term of terms) out.write(term);
  return '';
}
