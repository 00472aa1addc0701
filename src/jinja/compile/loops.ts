import { allowItems, nested, spend } from '../budget';
import { raise } from '../fault';
import { bind } from '../python/access';
import { each, itemsOf } from '../python/collections';
import { equals } from '../python/compare';
import { takes } from '../python/signature';
import { Writer } from '../python/tracing';
import { isStr, Sequence, Stream, undefinedBecause } from '../python/values';
import type { Instance, Keywords, Value } from '../python/values';
import type { ForLoop } from '../syntax/tree';
import { compileCondition } from './conditions';
import { compileExpression, type Place } from './expressions';
import type { Frame, Scope } from './scope';
import { compileEndingScope, compileScope, compileTarget, type Run } from './statements';

type Recurse = (source: Value, depth: number) => Value;

/** The `loop` variable. It reads ahead in a generator only as far as an attribute needs, as Jinja does. */
class Loop implements Instance {
  readonly type = 'LoopContext';
  index = 0;
  readonly items: readonly Value[];
  private rest: Stream | undefined;
  private lastSeen: Value | undefined;

  constructor(
    source: Value,
    private readonly depth: number,
    private readonly recurse?: Recurse,
  ) {
    this.rest = source instanceof Stream ? source : isStr(source) ? new Stream(each(source)) : undefined;
    this.items = this.rest ? [] : itemsOf(source);
  }

  has(index: number): boolean {
    while (index >= this.items.length && this.rest) {
      const item = this.rest.next();
      if (item === undefined) this.rest = undefined;
      else allowItems((this.items as Value[]).push(item));
    }
    return index < this.items.length;
  }

  private get length(): number {
    this.has(Infinity);
    return this.items.length;
  }

  attribute(name: string): Value | undefined {
    const { index, items } = this;
    switch (name) {
      case 'index0':
        return index;
      case 'index':
        return index + 1;
      case 'first':
        return index === 0;
      case 'last':
        return !this.has(index + 1);
      case 'length':
        return this.length;
      case 'revindex':
        return this.length - index;
      case 'revindex0':
        return this.length - index - 1;
      case 'previtem':
        return index > 0 ? items[index - 1] : undefinedBecause('there is no previous item');
      case 'nextitem':
        return this.has(index + 1) ? items[index + 1] : undefinedBecause('there is no next item');
      case 'depth0':
        return this.depth;
      case 'depth':
        return this.depth + 1;
      case 'cycle':
        return bind(this, (loop, args) =>
          args.length > 0
            ? (args[loop.index % args.length] as Value)
            : raise('TypeError', 'no items for cycling given'),
        );
      case 'changed':
        return bind(this, (loop, args) => loop.changed(new Sequence(args)));
      default:
        return undefined;
    }
  }

  private changed(seen: Value): boolean {
    const isNew = this.lastSeen === undefined || !equals(this.lastSeen, seen);
    this.lastSeen = seen;
    return isNew;
  }

  call(args: Value[], keywords?: Keywords): Value {
    const recurse = this.recurse ?? raise('TypeError', "The loop must have the 'recursive' marker to be called.");
    return takes('iterable', (_, source) => recurse(source, this.depth + 1))(null, args, keywords);
  }

  describe(): string {
    return `<LoopContext ${this.index + 1}/${this.length}>`;
  }
}

export function compileFor(node: ForLoop, place: Place): Run {
  const source = compileExpression(node.source, place);
  if (!node.recursive) {
    const run = compileTurns(node, place.scope, place.isInLoop);
    return (frame) => run(frame, source(frame), 0);
  }
  const scope = place.scope.child(true);
  const run = compileTurns(node, scope, false);
  return (outer) => {
    const recurse = (items: Value, depth: number): ReturnType<Writer['finish']> =>
      nested(() => {
        const frame = scope.newFrame(outer, outer.inputs, new Writer());
        run(frame, items, depth, recurse);
        return frame.out.finish();
      });
    outer.out.write(recurse(source(outer), 0));
  };
}

function compileTurns(
  node: ForLoop,
  outer: Scope,
  isInLoop = false,
): (frame: Frame, source: Value, depth: number, recurse?: Recurse) => ReturnType<Run> {
  const scope = outer.child();
  const loopSlot = scope.declareParameter('loop');
  scope.declareParameters(node.target);
  const assign = compileTarget(node.target, scope);
  const body = compileScope(node.body, scope, true);
  // Jinja leaves the variables of a recursive loop as they are, unless it has an `else`.
  const end = node.recursive && node.otherwise.length === 0 ? undefined : scope.ending();
  const otherwise = node.otherwise.length > 0 ? compileEndingScope(node.otherwise, outer.child(), isInLoop) : undefined;
  const select = compileSelection(node, outer.child());
  return (frame, source, depth, recurse) => {
    const loop = new Loop(select ? new Stream(select(frame, source)) : source, depth, recurse);
    frame.slots[loopSlot] = loop;
    // Jinja runs `else` unless some turn reached the end of the body.
    let completedTurn = false;
    for (let i = 0; loop.has(i); i++) {
      spend(1);
      loop.index = i;
      assign(frame, loop.items[i] as Value);
      const exit = body(frame);
      if (exit === undefined) completedTurn = true;
      else if (exit === 'break') break;
    }
    end?.(frame);
    return completedTurn ? undefined : otherwise?.(frame);
  };
}

function compileSelection(
  { target, condition }: ForLoop,
  scope: Scope,
): ((frame: Frame, source: Value) => Generator<Value, void>) | undefined {
  if (!condition) return undefined;
  scope.declareParameters(target);
  const assign = compileTarget(target, scope);
  const test = compileCondition(condition, { scope });
  return function* (frame, source) {
    for (const item of each(source)) {
      // Unpacking would use up a generator before the body saw it.
      const kept = target.type === 'tuple' && item instanceof Stream ? new Sequence(itemsOf(item), 'tuple') : item;
      assign(frame, kept);
      if (test(frame)) yield kept;
    }
  };
}
