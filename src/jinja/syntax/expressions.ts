// Jinja's precedence, loosest first: if, or, and, not, comparisons, + -, ~, * / // %, **, filters and tests, signs.
import { Float, toInt, type Primitive } from '../python/values';
import type { Cursor } from './cursor';
import type { ArithmeticOperator, ComparisonOperator, Expression, Label } from './tree';

export const KEYWORD_CONSTANTS = new Map<string, Primitive>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

/** Python's own limit. */
const MAX_INTEGER_DIGITS = 4300;

type Parse = (cursor: Cursor) => Expression;

function constant(value: Primitive): Expression {
  return { type: 'constant', value, operands: [] };
}

/** An expression, or several with commas between them and no brackets around them. */
export function parseTuple(cursor: Cursor, parseItem: Parse = parseExpression): Expression {
  const first = parseItem(cursor);
  if (!cursor.at(',')) return first;
  const operands = [first];
  while (cursor.skip(',') && !['}}', '%}', ')'].some((end) => cursor.at(end))) operands.push(parseItem(cursor));
  return { type: 'tuple', operands };
}

export function parseExpression(cursor: Cursor): Expression {
  let value = parseOr(cursor);
  while (cursor.skip('if')) {
    const operands = [value, parseOr(cursor)];
    if (cursor.skip('else')) operands.push(parseExpression(cursor));
    value = { type: 'conditional', operands };
  }
  return value;
}

function logical(type: 'and' | 'or', parseOperand: Parse): Parse {
  return (cursor) => {
    let left = parseOperand(cursor);
    while (cursor.skip(type)) left = { type, operands: [left, parseOperand(cursor)] };
    return left;
  };
}

function arithmetic(operators: ArithmeticOperator[], parseOperand: Parse): Parse {
  return (cursor) => {
    let left = parseOperand(cursor);
    for (let operator; (operator = cursor.skipAny(operators));) {
      left = { type: 'arithmetic', operator, operands: [left, parseOperand(cursor)] };
    }
    return left;
  };
}

export const parseOr = logical('or', logical('and', parseNot));
const parseSum = arithmetic(['+', '-'], parseConcat);
const parseProduct = arithmetic(['*', '/', '//', '%'], arithmetic(['**'], parseFiltered));

function parseNot(cursor: Cursor): Expression {
  return cursor.skip('not') ? { type: 'not', operands: [parseNot(cursor)] } : parseComparison(cursor);
}

function parseComparison(cursor: Cursor): Expression {
  const operands = [parseSum(cursor)];
  const operators: ComparisonOperator[] = [];
  for (;;) {
    const negated = cursor.at('in', 1) && cursor.skip('not');
    const operator = cursor.skipAny(['==', '!=', '<', '<=', '>', '>=', 'in']);
    if (!operator) return operators.length > 0 ? { type: 'comparison', operators, operands } : operands[0]!;
    operators.push(negated ? 'not in' : operator);
    operands.push(parseSum(cursor));
  }
}

function parseConcat(cursor: Cursor): Expression {
  const operands = [parseProduct(cursor)];
  while (cursor.skip('~')) operands.push(parseProduct(cursor));
  return operands.length > 1 ? { type: 'concat', operands } : operands[0]!;
}

function parseFiltered(cursor: Cursor): Expression {
  let value = parseSigned(cursor);
  for (;;) {
    if (cursor.skip('|')) value = parseFilter(cursor, value);
    else if (cursor.skip('is')) value = parseTest(cursor, value);
    else if (cursor.at('(')) value = { type: 'call', ...parseArguments(cursor, value) };
    else return value;
  }
}

function parseSigned(cursor: Cursor): Expression {
  const sign = cursor.skipAny(['-', '+']);
  if (sign) return { type: sign === '-' ? 'negative' : 'positive', operands: [parseSigned(cursor)] };
  return parsePostfix(cursor);
}

function parsePostfix(cursor: Cursor): Expression {
  let value = parsePrimary(cursor);
  for (;;) {
    if (cursor.at('(')) value = { type: 'call', ...parseArguments(cursor, value) };
    else if (cursor.skip('[')) value = parseSubscript(cursor, value);
    else if (!cursor.skip('.')) return value;
    else if (cursor.token.type === 'integer') value = { type: 'item', operands: [value, parsePrimary(cursor)] };
    else value = { type: 'attribute', name: cursor.name(), operands: [value] };
  }
}

function parseSubscript(cursor: Cursor, subject: Expression): Expression {
  const bound = (): Expression => (cursor.at(':') || cursor.at(']') ? constant(null) : parseExpression(cursor));
  if (cursor.skip(']')) return { type: 'item', operands: [subject, { type: 'tuple', operands: [] }] };
  const first = bound();
  if (cursor.skip(':')) {
    const operands = [subject, first, bound(), cursor.skip(':') ? bound() : constant(null)];
    cursor.expect(']');
    return { type: 'slice', operands };
  }
  const keys = [first];
  while (cursor.skip(',')) keys.push(parseExpression(cursor));
  cursor.expect(']');
  return { type: 'item', operands: [subject, keys.length > 1 ? { type: 'tuple', operands: keys } : first] };
}

function parsePrimary(cursor: Cursor): Expression {
  const { type } = cursor.token;
  if (type === 'name') {
    const name = cursor.name();
    const value = KEYWORD_CONSTANTS.get(name);
    if (value !== undefined) return constant(value);
    cursor.mentions.push({ name, assigned: false });
    return { type: 'name', name, operands: [] };
  }
  if (type === 'string') {
    let text = '';
    while (cursor.token.type === 'string') text += cursor.next().value;
    return constant(text);
  }
  if (type === 'integer' || type === 'float') {
    const digits = cursor.next().value.replaceAll('_', '');
    if (type === 'integer' && digits.length > MAX_INTEGER_DIGITS) cursor.fail('This number has too many digits.');
    return constant(type === 'float' ? new Float(Number(digits)) : toInt(BigInt(digits)));
  }
  if (cursor.skip('(')) {
    const inner: Expression = cursor.at(')') ? { type: 'tuple', operands: [] } : parseTuple(cursor);
    cursor.expect(')');
    return inner;
  }
  if (cursor.skip('[')) return { type: 'list', operands: cursor.listUntil(']', () => parseExpression(cursor)) };
  if (!cursor.skip('{')) cursor.expected('an expression');
  const pairs = cursor.listUntil('}', () => {
    const key = parseExpression(cursor);
    cursor.expect(':');
    return [key, parseExpression(cursor)];
  });
  return { type: 'dict', operands: pairs.flat() };
}

function parseArguments(cursor: Cursor, subject: Expression): { labels: Label[]; operands: Expression[] } {
  const labels: Label[] = [];
  if (!cursor.skip('(')) return { labels, operands: [subject] };
  const seen = new Set<Label>();
  const values = cursor.listUntil(')', () => {
    const isKeyword = cursor.token.type === 'name' && cursor.at('=', 1);
    const label = isKeyword ? cursor.name() : (cursor.skipAny(['*', '**']) ?? '');
    if (isKeyword) cursor.next();
    if (label === '' ? labels.at(-1) : seen.has(label) || seen.has('**')) {
      cursor.fail('An argument is repeated or out of order.');
    }
    labels.push(label);
    seen.add(label);
    return parseExpression(cursor);
  });
  return { labels, operands: [subject, ...values] };
}

function parseDottedName(cursor: Cursor): string {
  let name = cursor.name();
  while (cursor.skip('.')) name += `.${cursor.name()}`;
  return name;
}

export function parseFilter(cursor: Cursor, subject: Expression): Expression {
  const { line } = cursor.token;
  return { type: 'filter', line, name: parseDottedName(cursor), ...parseArguments(cursor, subject) };
}

function parseTest(cursor: Cursor, subject: Expression): Expression {
  const { line } = cursor.token;
  const negated = cursor.skip('not');
  const name = parseDottedName(cursor);
  if (cursor.at('is')) cursor.fail("Tests cannot be chained with 'is'.");
  // One argument may follow with no brackets: `n is divisibleby 3`.
  const startsValue = !['mark', 'end'].includes(cursor.token.type) || cursor.at('[') || cursor.at('{');
  const isBare = startsValue && !['else', 'or', 'and'].some((word) => cursor.at(word));
  const call = isBare ? { labels: [''], operands: [subject, parsePostfix(cursor)] } : parseArguments(cursor, subject);
  const test: Expression = { type: 'test', line, name, ...call };
  return negated ? { type: 'not', operands: [test] } : test;
}
