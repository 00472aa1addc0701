import { spend } from '../budget';
import { atLine, raise, syntaxError } from '../fault';
import { Namespace } from '../library/globals';
import { unpack } from '../python/collections';
import { Writer } from '../python/tracing';
import { isStr, typeName, type Str, type Value } from '../python/values';
import { CAPTURED, namesIn, type Statement, type Assignee } from '../syntax/tree';
import { compileCondition, textOfConstant } from './conditions';
import { compileExpression, type Place } from './expressions';
import { compileFor } from './loops';
import { compileCallBlock, compileMacro } from './macros';
import { compileOutput } from './output';
import type { Evaluate, Frame, Scope } from './scope';

/** Runs statements, and says if one of them leaves the loop's turn. */
export type Run = Evaluate<'break' | 'continue' | void>;
type Assign = (frame: Frame, value: Value) => void;

/** The statements of a new scope, whose parameters have been declared. */
export function compileScope(statements: Statement[], scope: Scope, isInLoop = false): Run {
  scope.declare(statements);
  return scope.around(compileBlock(statements, { scope, isInLoop }));
}

/** The same for a scope that ends with its statements. */
export function compileEndingScope(statements: Statement[], scope: Scope, isInLoop = false): Run {
  const run = compileScope(statements, scope, isInLoop);
  const end = scope.ending();
  return (frame) => run(frame) ?? end(frame);
}

/** Many templates print their text as a run of `{{ '…' }}`. One piece is quicker to write and to join. */
function withTextJoined(statements: Statement[]): Statement[] {
  const joined: Statement[] = [];
  for (const statement of statements) {
    const text = constantTextOf(statement);
    const last = joined.at(-1);
    if (text === undefined) joined.push(statement);
    else if (last?.type === 'text') last.text += text;
    else joined.push({ type: 'text', text, line: statement.line });
  }
  return joined;
}

function constantTextOf(statement: Statement): string | undefined {
  if (statement.type === 'text') return statement.text;
  return statement.type === 'output' ? textOfConstant(statement.value) : undefined;
}

export function compileBlock(block: Statement[], place: Place): Run {
  const statements = withTextJoined(block);
  const steps = statements.map((statement) => compileStatement(statement, place));
  // An `elif`, or a loop's whole body, is often one `if`, and that names its own line.
  if (statements.length === 1 && statements[0]!.type === 'if') return steps[0] as Run;
  return (frame) => {
    let i = 0;
    try {
      for (; i < steps.length; i++) {
        const step = steps[i]!;
        const exit = typeof step === 'string' ? frame.out.write(step) : step(frame);
        if (exit !== undefined) return exit;
      }
    } catch (error) {
      throw atLine(error, statements[i]!.line);
    }
  };
}

/** Plain text needs no compiling. */
function compileStatement(statement: Statement, place: Place): Run | string {
  const { scope } = place;
  switch (statement.type) {
    case 'text':
      return statement.text;
    case 'output':
      return compileOutput(statement.value, place);
    case 'if': {
      const inner = { ...place, isConditional: true };
      const condition = compileCondition(statement.condition, inner);
      const body = compileBlock(statement.body, inner);
      const otherwise = statement.otherwise.length > 0 ? compileBlock(statement.otherwise, inner) : undefined;
      return (frame) => {
        try {
          return condition(frame) ? body(frame) : otherwise?.(frame);
        } catch (error) {
          throw atLine(error, statement.line);
        }
      };
    }
    case 'for':
      return compileFor(statement, place);
    case 'set': {
      const value = compileExpression(statement.value, place);
      const assign = compileTarget(statement.target, scope);
      return (frame) => assign(frame, value(frame));
    }
    case 'capture':
      return compileCapture(statement, place);
    case 'with':
      return compileWith(statement, place);
    case 'macro': {
      const define = compileMacro(statement.macro, scope);
      const assign = compileTarget({ type: 'name', name: statement.name }, scope);
      return (frame) => assign(frame, define(frame));
    }
    case 'call':
      return compileCallBlock(statement, place);
    case 'break':
    case 'continue': {
      const { type, line } = statement;
      return place.isInLoop ? () => type : syntaxError(`'${type}' is outside a loop.`, line);
    }
    case 'load':
      return () => raise('TypeError', 'a chat template cannot include, import or extend another');
  }
}

export function compileTarget(target: Assignee, scope: Scope): Assign {
  if (target.type === 'name') {
    const slot = scope.slotOf(target.name);
    return (frame, value) => void (frame.slots[slot] = value);
  }
  if (target.type === 'tuple') {
    const parts = target.targets.map((part) => compileTarget(part, scope));
    return (frame, value) => unpack(value, parts.length).forEach((item, i) => parts[i]!(frame, item));
  }
  const read = scope.reader(target.name);
  const { member } = target;
  return (frame, value) => {
    const owner = read(frame);
    if (!(owner instanceof Namespace)) raise('TemplateRuntimeError', 'cannot assign attribute on non-namespace object');
    owner.members.set(member, value);
  };
}

/** Filter and call blocks print their result without converting it. */
export function blockResult(value: Value): Str {
  return isStr(value) ? value : raise('TypeError', `expected str instance, ${typeName(value)} found`);
}

function compileCapture({ target, value, body, line }: Statement & { type: 'capture' }, place: Place): Run {
  const scope = place.scope.child();
  const slot = scope.declareParameter(CAPTURED);
  const run = compileScope(body, scope, place.isInLoop);
  const unknown = namesIn(value).find((name) => !scope.knows(name));
  if (unknown) syntaxError(`Jinja cannot compile a 'set' block whose filter is the only user of '${unknown}'.`, line);
  const filter = compileExpression(value, { scope });
  const end = scope.ending();
  const deliver: Assign = target
    ? compileTarget(target, place.scope)
    : (frame, text) => frame.out.write(blockResult(text));
  return (frame) => {
    spend(1);
    const { out } = frame;
    frame.out = new Writer();
    const exit = run(frame);
    frame.slots[slot] = frame.out.finish();
    frame.out = out;
    if (exit) return exit;
    deliver(frame, filter(frame));
    end(frame);
  };
}

function compileWith({ targets, values, body }: Statement & { type: 'with' }, place: Place): Run {
  const scope = place.scope.child();
  for (const target of targets) scope.declareParameters(target);
  const assigners = targets.map((target) => compileTarget(target, scope));
  const sources = values.map((value) => compileExpression(value, place));
  const run = compileEndingScope(body, scope, place.isInLoop);
  return (frame) => {
    assigners.forEach((assign, i) => assign(frame, sources[i]!(frame)));
    return run(frame);
  };
}
