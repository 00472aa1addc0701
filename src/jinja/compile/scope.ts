// Jinja settles what each name means before it runs. So do we: a variable is a numbered slot of a frame.
import type { Writer } from '../python/tracing';
import { Undefined, type Instance, type Value } from '../python/values';
import { namesIn, type Expression, type Statement, type Assignee } from '../syntax/tree';

/** One run of the template, of a macro or of a recursive loop. */
export interface Frame {
  readonly slots: Value[];
  /** The frame that the macro or loop was defined in. */
  readonly parent: Frame | undefined;
  /** The render's variables, in the order of `Inputs.names`. */
  readonly inputs: readonly Value[];
  out: Writer;
}

export interface Evaluate<Result = Value> {
  (frame: Frame): Result;
  /** Set if it only reads this slot of the frame, which a busy caller can then do without the call. */
  readonly slot?: number;
}

export interface Inputs {
  /** Every name that may come from outside, with its place in `Frame.inputs`. */
  readonly names: Map<string, number>;
  /** Those of them that some expression reads. */
  readonly read: Set<string>;
}

interface Binding {
  /** What the name holds when its scope starts: an argument, its meaning outside the scope, or nothing. */
  start: 'parameter' | 'outer' | 'undefined';
  /** Absent for a name that the scope only reads, unless it is captured. */
  slot?: number;
  /** A macro reads it, and may be called after the scope has ended. */
  isCaptured?: true;
}

/** What Jinja leaves in a parameter of a scope that has ended. */
const MISSING: Instance = { type: '_MissingType', describe: () => 'missing' };

/** A stretch of template with variables of its own: the whole, a loop's body, a macro, a `with` or a capture. */
export class Scope {
  private readonly bindings = new Map<string, Binding>();
  /** Shared by the scopes that run in one frame. */
  private readonly layout: { size: number; depth: number };

  constructor(
    readonly inputs: Inputs,
    private readonly parent?: Scope,
    hasOwnFrame = false,
  ) {
    this.layout = parent && !hasOwnFrame ? parent.layout : { size: 0, depth: (parent?.layout.depth ?? 0) + 1 };
  }

  child(hasOwnFrame = false): Scope {
    return new Scope(this.inputs, this, hasOwnFrame);
  }

  newFrame(parent: Frame | undefined, inputs: readonly Value[], out: Writer): Frame {
    return { slots: new Array<Value>(this.layout.size), parent, inputs, out };
  }

  declareParameter(name: string): number {
    const slot = this.layout.size++;
    this.bindings.set(name, { start: 'parameter', slot });
    return slot;
  }

  declareParameters(target: Assignee): void {
    if (target.type === 'tuple') for (const part of target.targets) this.declareParameters(part);
    else this.declareParameter(target.name);
  }

  /** Notes the names that these statements read and set. Call it before compiling them or any inner scope. */
  declare(statements: Statement[], isConditional = false): void {
    for (const statement of statements) {
      if (statement.type === 'output' || statement.type === 'set') this.noteReads(statement.value);
      if (statement.type === 'capture' && !statement.target) this.noteReads(statement.value);
      if (statement.type === 'for') this.noteReads(statement.source);
      if (statement.type === 'with') for (const value of statement.values) this.noteReads(value);
      if (statement.type === 'call' && statement.call) this.noteReads(statement.call);
      if (statement.type === 'macro') this.noteWrites({ type: 'name', name: statement.name }, isConditional);
      if (statement.type === 'set' || statement.type === 'capture') {
        if (statement.target) this.noteWrites(statement.target, isConditional);
      }
      if (statement.type === 'if') {
        this.noteReads(statement.condition);
        this.declare([...statement.body, ...statement.otherwise], true);
      }
    }
  }

  noteReads(expression: Expression): void {
    for (const name of namesIn(expression)) if (!this.knows(name)) this.bindings.set(name, { start: 'outer' });
  }

  private noteWrites(target: Assignee, isConditional: boolean): void {
    if (target.type === 'tuple') return target.targets.forEach((part) => this.noteWrites(part, isConditional));
    if (target.type === 'member') return this.noteReads({ type: 'name', name: target.name, operands: [] });
    // A name that is set before any use hides the render's variable, even from inner scopes that run earlier.
    const start = isConditional || this.knows(target.name) ? 'outer' : 'undefined';
    const binding = this.bindings.get(target.name) ?? { start };
    binding.slot ??= this.layout.size++;
    this.bindings.set(target.name, binding);
  }

  knows(name: string): boolean {
    return this.bindings.has(name) || (this.parent?.knows(name) ?? false);
  }

  slotOf(name: string): number {
    return this.bindings.get(name)!.slot!;
  }

  reader(name: string): Evaluate {
    if (this.mayComeFromOutside(name)) this.inputs.read.add(name);
    return this.readerFrom(name, this.layout.depth);
  }

  private mayComeFromOutside(name: string): boolean {
    return (this.bindings.get(name)?.start ?? 'outer') === 'outer' && (this.parent?.mayComeFromOutside(name) ?? true);
  }

  private readerFrom(name: string, depth: number): Evaluate {
    const binding = this.bindings.get(name);
    const hops = depth - this.layout.depth;
    if (binding && hops > 0 && this.layout === this.parent?.layout) {
      binding.isCaptured = true;
      binding.slot ??= this.layout.size++;
    }
    const slot = binding?.slot;
    if (slot === undefined) return this.outerReader(name, depth);
    if (hops === 0) return Object.assign((frame: Frame) => frame.slots[slot] as Value, { slot });
    return (frame) => {
      for (let i = 0; i < hops; i++) frame = frame.parent!;
      return frame.slots[slot] as Value;
    };
  }

  private outerReader(name: string, depth: number): Evaluate {
    if (this.parent) return this.parent.readerFrom(name, depth);
    const { names } = this.inputs;
    const index = names.get(name) ?? names.size;
    names.set(name, index);
    return (frame) => frame.inputs[index] as Value;
  }

  /** Gives the scope's variables their first values before `body`. That is why a `set` does not outlast a loop's turn. */
  around<Result>(body: Evaluate<Result>): Evaluate<Result> {
    const resets = [...this.bindings].flatMap(([name, { start, slot }]) => {
      if (slot === undefined || start === 'parameter') return [];
      const missing = new Undefined(name);
      return { slot, first: start === 'outer' ? this.outerReader(name, this.layout.depth) : () => missing };
    });
    if (resets.length === 0) return body;
    return (frame) => {
      for (const { slot, first } of resets) frame.slots[slot] = first(frame);
      return body(frame);
    };
  }

  /** Empties the scope's variables, as a macro that outlives it finds them. Call it after compiling the scope. */
  ending(): Evaluate<void> {
    const captured = [...this.bindings].flatMap(([name, { start, slot, isCaptured }]) =>
      isCaptured ? { slot: slot!, last: start === 'parameter' ? MISSING : new Undefined(name) } : [],
    );
    return (frame) => {
      for (const { slot, last } of captured) frame.slots[slot] = last;
    };
  }
}
