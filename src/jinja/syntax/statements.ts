import { Fault, syntaxError } from '../fault';
import { Cursor } from './cursor';
import { KEYWORD_CONSTANTS, parseExpression, parseFilter, parseOr, parseTuple } from './expressions';
import { tokenize } from './lexer';
import { CAPTURED, type Expression, type MacroDefinition, type Statement, type Assignee } from './tree';

export function parseTemplate(source: string): Statement[] {
  return parseStatements(new Cursor(tokenize(source)), []);
}

/** Stops at the name of one of the `ends` tags, or at the end of the template. */
function parseStatements(cursor: Cursor, ends: string[]): Statement[] {
  const statements: Statement[] = [];
  while (cursor.token.type !== 'end') {
    const { type, value, line } = cursor.next();
    if (type === 'text') statements.push({ type: 'text', text: value, line });
    else if (value === '{{') {
      statements.push({ type: 'output', value: parseTuple(cursor), line });
      cursor.expect('}}');
    } else if (ends.some((end) => cursor.at(end))) break;
    else {
      statements.push(...[parseTag(cursor, ends)].flat());
      cursor.expect('%}');
    }
  }
  return statements;
}

/** A block's statements, and which of its closing tags ended them. */
function parseBody(cursor: Cursor, ...ends: string[]): { body: Statement[]; end: string } {
  const { line } = cursor.token;
  cursor.skip(':');
  cursor.expect('%}');
  const body = parseStatements(cursor, ends);
  return { body, end: cursor.skipAny(ends) ?? syntaxError(`This block is never closed by '${ends[0]}'.`, line) };
}

function parseTag(cursor: Cursor, ends: string[]): Statement | Statement[] {
  const { line } = cursor.token;
  const tag = cursor.name();
  switch (tag) {
    case 'if':
      return parseIf(cursor, line);
    case 'for':
      return parseFor(cursor, line);
    case 'set':
      return parseSet(cursor, line);
    case 'with':
      return parseWith(cursor, line);
    case 'filter': {
      const value = parseFilters(cursor, parseFilter(cursor, captured));
      return { type: 'capture', value, body: parseBody(cursor, 'endfilter').body, line };
    }
    case 'macro': {
      const name = parseNewName(cursor);
      return { type: 'macro', name, macro: parseMacro(cursor, name, parseParameters(cursor), 'endmacro'), line };
    }
    case 'call': {
      const parameters = cursor.at('(') ? parseParameters(cursor) : [];
      const call = parseExpression(cursor);
      if (call.type !== 'call') return syntaxError("A 'call' block needs a call.", line);
      return { type: 'call', call, macro: parseMacro(cursor, null, parameters, 'endcall'), line };
    }
    case 'generation':
      return { type: 'call', macro: parseMacro(cursor, null, [], 'endgeneration'), line };
    case 'print':
      return parseTagItems(cursor, () => ({ type: 'output', value: parseExpression(cursor), line }));
    case 'break':
    case 'continue':
      return { type: tag, line };
    case 'include':
    case 'import':
    case 'from':
    case 'extends':
      while (!cursor.at('%}') && cursor.token.type !== 'end') cursor.next();
      return { type: 'load', line };
    case 'block':
    case 'autoescape':
      throw new Fault('unsupported', `The '${tag}' tag is not supported.`, line);
    default:
      return syntaxError(`Unknown tag '${tag}'.${ends[0] ? ` The open block ends with '${ends[0]}'.` : ''}`, line);
  }
}

function parseTagItems<Item>(cursor: Cursor, item: () => Item): Item[] {
  const items = cursor.at('%}') ? [] : [item()];
  while (cursor.skip(',')) items.push(item());
  return items;
}

function parseIf(cursor: Cursor, line: number): Statement {
  const condition = parseTuple(cursor, parseOr);
  const { body, end } = parseBody(cursor, 'endif', 'elif', 'else');
  const otherwise =
    end === 'elif' ? [parseIf(cursor, cursor.token.line)] : end === 'else' ? parseBody(cursor, 'endif').body : [];
  return { type: 'if', condition, body, otherwise, line };
}

function parseFor(cursor: Cursor, line: number): Statement {
  const start = cursor.mentions.length;
  const target = parseTarget(cursor);
  cursor.expect('in');
  const source = parseTuple(cursor, parseOr);
  const condition = cursor.skip('if') ? parseExpression(cursor) : undefined;
  const recursive = cursor.skip('recursive');
  const { body, end } = parseBody(cursor, 'endfor', 'else');
  const otherwise = end === 'else' ? parseBody(cursor, 'endfor').body : [];
  if (cursor.mentions.slice(start).some(({ name, assigned }) => assigned && name === 'loop')) {
    syntaxError("The variable 'loop' cannot be assigned inside a loop.", line);
  }
  return { type: 'for', target, source, condition, recursive, body, otherwise, line };
}

const captured: Expression = { type: 'name', name: CAPTURED, operands: [] };

function parseFilters(cursor: Cursor, subject: Expression): Expression {
  return cursor.skip('|') ? parseFilters(cursor, parseFilter(cursor, subject)) : subject;
}

function parseSet(cursor: Cursor, line: number): Statement {
  const target = parseTarget(cursor, true);
  if (cursor.skip('=')) return { type: 'set', target, value: parseTuple(cursor), line };
  const value = parseFilters(cursor, captured);
  return { type: 'capture', target, value, body: parseBody(cursor, 'endset').body, line };
}

function parseWith(cursor: Cursor, line: number): Statement {
  const targets: Assignee[] = [];
  const values = parseTagItems(cursor, () => {
    targets.push(parseTarget(cursor));
    cursor.expect('=');
    return parseExpression(cursor);
  });
  return { type: 'with', targets, values, body: parseBody(cursor, 'endwith').body, line };
}

function parseNewName(cursor: Cursor): string {
  const name = cursor.name();
  return KEYWORD_CONSTANTS.has(name) ? cursor.fail(`'${name}' cannot be assigned.`) : name;
}

function parseTarget(cursor: Cursor, allowsMembers = false): Assignee {
  function parseOne(): Assignee {
    if (cursor.skip('(')) {
      const inner = parseTarget(cursor);
      cursor.expect(')');
      return inner;
    }
    const name = parseNewName(cursor);
    if (allowsMembers && cursor.skip('.')) return { type: 'member', name, member: cursor.name() };
    cursor.mentions.push({ name, assigned: true });
    return { type: 'name', name };
  }
  const first = parseOne();
  if (!cursor.at(',')) return first;
  const targets = [first];
  while (cursor.skip(',') && !cursor.at(')')) targets.push(parseOne());
  return { type: 'tuple', targets };
}

function parseParameters(cursor: Cursor): MacroDefinition['parameters'] {
  cursor.expect('(');
  const names = new Set<string>();
  let needsFallback = false;
  function parseOne(): MacroDefinition['parameters'][number] {
    const name = parseNewName(cursor);
    if (names.has(name)) cursor.fail(`The parameter '${name}' is repeated.`);
    names.add(name);
    const fallback = cursor.skip('=') ? parseExpression(cursor) : undefined;
    if (needsFallback && !fallback) cursor.fail(`The parameter '${name}' needs a default, as the one before it has.`);
    needsFallback = fallback !== undefined;
    return { name, fallback };
  }
  return cursor.listUntil(')', parseOne, false);
}

function parseMacro(
  cursor: Cursor,
  name: string | null,
  parameters: MacroDefinition['parameters'],
  end: string,
): MacroDefinition {
  const start = cursor.mentions.length;
  const { body } = parseBody(cursor, end);
  const mentions = cursor.mentions.slice(start);
  const implicit = ['caller', 'varargs', 'kwargs'].filter(
    (special) =>
      mentions.find((mention) => mention.name === special)?.assigned === false &&
      !parameters.some((parameter) => parameter.name === special),
  );
  return { name, parameters, implicit, body };
}
