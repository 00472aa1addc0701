import { nested } from '../budget';
import { raise } from '../fault';
import { dictOf } from '../python/collections';
import { table } from '../python/signature';
import { Writer } from '../python/tracing';
import { plain, Sequence, Undefined, undefinedBecause } from '../python/values';
import type { Instance, Keywords, Value } from '../python/values';
import type { MacroDefinition, Statement } from '../syntax/tree';
import { call, compileCall, compileExpression, type Place } from './expressions';
import type { Evaluate, Frame, Scope } from './scope';
import { blockResult, compileBlock, type Run } from './statements';

/** Gives what makes the macro, as a closure over the frame that defines it. */
export function compileMacro(macro: MacroDefinition, outer: Scope): Evaluate<Instance> {
  const { name, parameters, implicit } = macro;
  const scope = outer.child(true);
  // The arguments fill the first slots, in this order.
  for (const parameter of [...parameters.map(({ name }) => name), ...implicit]) scope.declareParameter(parameter);
  for (const { fallback } of parameters) if (fallback) scope.noteReads(fallback);
  scope.declare(macro.body);
  const body = compileBlock(macro.body, { scope });
  const fallbacks = parameters.map(({ name, fallback }): Evaluate => {
    const missing = undefinedBecause(`parameter '${name}' was not provided`);
    return fallback ? compileExpression(fallback, { scope }) : () => missing;
  });
  // What a parameter holds until its default has been worked out.
  const unset = parameters.map(({ name }) => new Undefined(name));
  const run = scope.around((frame) => {
    for (let i = 0; i < unset.length; i++) if (frame.slots[i] === unset[i]) frame.slots[i] = fallbacks[i]!(frame);
    body(frame);
  });

  function invoke(definer: Frame, out: Writer, args: Value[], keywords?: Keywords): Writer {
    const frame = scope.newFrame(definer, definer.inputs, out);
    const bound = bindArguments(macro, args, keywords);
    for (let i = 0; i < bound.length; i++) frame.slots[i] = bound[i] === undefined ? unset[i]! : (bound[i] as Value);
    nested(() => run(frame));
    return out;
  }

  const attributes = table<Value>({
    name,
    arguments: new Sequence(
      parameters.map(({ name }) => name),
      'tuple',
    ),
    caller: implicit.includes('caller'),
    catch_varargs: implicit.includes('varargs'),
    catch_kwargs: implicit.includes('kwargs'),
  });
  return (definer) => ({
    type: 'Macro',
    call: (args, keywords) => invoke(definer, new Writer(), args, keywords).finish(),
    callInto: (out, args, keywords) => invoke(definer, out, args, keywords),
    attribute: (attribute) => attributes.get(attribute),
    describe: () => `<Macro ${name === null ? 'anonymous' : `'${name}'`}>`,
  });
}

/** A value for each parameter, or `undefined` where it was left out, and then one for each implicit parameter. */
function bindArguments(macro: MacroDefinition, args: Value[], keywords?: Keywords): (Value | undefined)[] {
  const { name, parameters, implicit } = macro;
  if (!keywords && implicit.length === 0 && args.length === parameters.length) return args;
  const unused = new Map(keywords);
  const take = (keyword: string): Value | undefined => {
    const value = unused.get(keyword);
    unused.delete(keyword);
    return value;
  };
  const bound = parameters.map((parameter, i) => (i < args.length ? args[i] : take(parameter.name)));
  if (implicit.includes('caller')) bound.push(plain(take('caller') ?? null) ?? undefinedBecause('No caller defined'));
  if (implicit.includes('varargs')) bound.push(new Sequence(args.slice(parameters.length), 'tuple'));
  else if (args.length > parameters.length) {
    raise('TypeError', `macro '${name}' takes not more than ${parameters.length} argument(s)`);
  }
  if (implicit.includes('kwargs')) bound.push(dictOf(unused));
  else
    for (const keyword of unused.keys()) raise('TypeError', `macro '${name}' takes no keyword argument '${keyword}'`);
  return bound;
}

export function compileCallBlock(node: Statement & { type: 'call' }, place: Place): Run {
  const caller = compileMacro(node.macro, place.scope);
  const operands = node.call?.operands.map((operand) => compileExpression(operand, place));
  const result = operands
    ? compileCall([...operands, caller], [...node.call!.labels, 'caller'], call)
    : compileCall([caller], [], call);
  return (frame) => frame.out.write(blockResult(result(frame)));
}
