import type { Primitive } from '../python/values';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

/** How an argument is passed: `''` by position, `'*'` or `'**'` unpacked, otherwise under that keyword. */
export type Label = string;

/** Every node keeps its sub-expressions in `operands`, so that one walk serves all. */
export type Expression = { operands: Expression[] } & (
  | { type: 'constant'; value: Primitive }
  | { type: 'name' | 'attribute'; name: string }
  | { type: 'arithmetic'; operator: ArithmeticOperator }
  | { type: 'comparison'; operators: ComparisonOperator[] }
  // The first operand is what is called, filtered or tested. The others are the arguments.
  | { type: 'call'; labels: Label[] }
  | { type: 'filter' | 'test'; name: string; labels: Label[]; line: number }
  // A dict's operands alternate between keys and values. A conditional's are the value, the test and any alternative.
  | { type: 'list' | 'tuple' | 'dict' | 'item' | 'slice' | 'concat' | 'conditional' }
  | { type: 'and' | 'or' | 'not' | 'negative' | 'positive' }
);

/** What a `set`, `for` or `with` assigns to. */
export type Assignee =
  | { type: 'name'; name: string }
  | { type: 'member'; name: string; member: string }
  | { type: 'tuple'; targets: Assignee[] };

/** The name under which a `set` or `filter` block hands its text to its filters. No template can spell it. */
export const CAPTURED = '<captured>';

export interface MacroDefinition {
  name: string | null;
  parameters: { name: string; fallback?: Expression }[];
  /** Which of `caller`, `varargs` and `kwargs` the body reads. Only those are accepted. */
  implicit: string[];
  body: Statement[];
}

export interface ForLoop {
  type: 'for';
  target: Assignee;
  source: Expression;
  condition?: Expression;
  recursive: boolean;
  body: Statement[];
  otherwise: Statement[];
}

export type Statement = { line: number } & (
  | { type: 'text'; text: string }
  | { type: 'output'; value: Expression }
  | { type: 'if'; condition: Expression; body: Statement[]; otherwise: Statement[] }
  | ForLoop
  | { type: 'set'; target: Assignee; value: Expression }
  // `{% set x %}` with a target, `{% filter %}` without.
  | { type: 'capture'; target?: Assignee; value: Expression; body: Statement[] }
  | { type: 'with'; targets: Assignee[]; values: Expression[]; body: Statement[] }
  | { type: 'macro'; name: string; macro: MacroDefinition }
  // `{% generation %}` is a call block with no call: it prints its body.
  | { type: 'call'; call?: Expression & { type: 'call' }; macro: MacroDefinition }
  | { type: 'break' | 'continue' | 'load' }
);

export function namesIn(expression: Expression, names: string[] = []): string[] {
  if (expression.type === 'name') names.push(expression.name);
  for (const operand of expression.operands) namesIn(operand, names);
  return names;
}
