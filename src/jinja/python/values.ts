// Python's values as a template sees them. Nothing here exposes a JavaScript property: every look-up is in a Map.
import { ExactNumber, type Json, type JsonObject } from '../../json/value';
import { spend, tooLarge } from '../budget';
import { raise } from '../fault';
import type { Span } from '../types';
import type { Origin } from './origin';
import type { Writer } from './tracing';

export class Float {
  constructor(readonly value: number) {}
}

/** A `number` is always a safe integer, and a `bigint` always beyond those. */
export type Int = number | bigint;
export type Primitive = null | boolean | Int | Float | string;
export type Str = string | Traced<string>;
/** A value less its tracing: what to look at when only its meaning matters. */
export type Plain = Primitive | Sequence | Dict | Stream | Undefined | Instance;
export type Value = Plain | Traced;
export type Keywords = Map<string, Value>;

/** A primitive that knows where it came from, or a string marked as safe HTML (Python's `Markup`). */
export class Traced<Type extends Primitive = Primitive> {
  constructor(
    readonly value: Type,
    /** An origin stands for the whole value. */
    public trace: Origin | Sum | readonly Span[],
    readonly isMarkup = false,
  ) {}
}

/** The terms of a string, kept until its spans are needed so that growing a string stays linear. */
export class Sum {
  constructor(readonly terms: readonly Str[]) {}
}

export class Sequence {
  constructor(
    readonly items: readonly Value[],
    readonly type: 'list' | 'tuple' | 'range' | 'dict_keys' | 'dict_values' | 'dict_items' = 'list',
    readonly origin?: Origin,
  ) {}

  get isView(): boolean {
    return this.type.startsWith('dict_');
  }
}

export class Range extends Sequence {
  constructor(
    readonly start: number,
    readonly stop: number,
    readonly step: number,
  ) {
    const length = Math.max(0, Math.ceil((stop - start) / step));
    if (length > 100_000) tooLarge('asks for a range of more than 100000 numbers, which Jinja refuses too');
    spend(length);
    const items: number[] = [];
    for (let i = 0; i < length; i++) items.push(start + i * step);
    super(items, 'range');
  }
}

/** What `groupby` gives: a pair that also has the attributes `grouper` and `list`. */
export class Group extends Sequence {}

export type Entry = readonly [key: Value, value: Value];

function isLongList(json: Json): boolean {
  return Array.isArray(json) && json.length > 4;
}

export class Dict {
  /** Converting a list takes a pass over it, which a loop that indexes it must not repeat. */
  private lists: Map<unknown, Value> | undefined;

  /** A variable's object is read where it lies. A dict that the template made holds entries by their key's hash. */
  constructor(
    readonly source: JsonObject | Map<unknown, Entry>,
    private readonly isJson: boolean,
    readonly origin?: Origin,
  ) {}

  get json(): JsonObject | undefined {
    return this.isJson ? (this.source as JsonObject) : undefined;
  }

  get size(): number {
    return this.source.size;
  }

  /** Takes what `hashOf` gives, which for a string is the string. */
  get(hash: unknown): Value | undefined {
    const member = this.source.get(hash as string);
    if (member === undefined) return undefined;
    if (!this.isJson) return (member as Entry)[1];
    const isLong = isLongList(member as Json);
    const known = isLong ? this.lists?.get(hash) : undefined;
    if (known !== undefined) return known;
    const value = fromJson(member as Json, this.origin?.member(hash as string));
    if (isLong) (this.lists ??= new Map()).set(hash, value);
    return value;
  }

  /** Like `get`, for a value that will only be tested or compared, and so needs no tracing. */
  peek(name: string): Value | undefined {
    const member = this.source.get(name) as Json | undefined;
    if (member === undefined || (this.isJson && typeof member === 'string')) return member;
    return this.isJson && !isLongList(member) ? fromJson(member, undefined) : this.get(name);
  }

  has(hash: unknown): boolean {
    return this.source.has(hash as string);
  }

  entries(): Entry[] {
    spend(this.size);
    const { origin, json } = this;
    if (!json) return [...(this.source.values() as Iterable<Entry>)];
    const entries: Entry[] = [];
    json.forEach((member, key) =>
      entries.push([fromJson(key, origin?.member(key, true)), fromJson(member, origin?.member(key))]),
    );
    return entries;
  }
}

/** A generator or iterator: always true, of unknown length, and empty once it has been read. */
export class Stream {
  constructor(
    private readonly iterator: Iterator<Value, unknown>,
    readonly type = 'generator',
  ) {}

  next(): Value | undefined {
    spend(1);
    const result = this.iterator.next();
    return result.done ? undefined : result.value;
  }
}

export class Undefined {
  /** A missing variable has only a name, and a missing member an owner too. Otherwise `reason` is the whole message. */
  constructor(
    readonly name: Value,
    readonly owner?: Value,
    readonly reason?: { type: string; message: string },
  ) {}
}

export function undefinedBecause(message: string, type = 'UndefinedError'): Undefined {
  return new Undefined(null, undefined, { type, message });
}

export type Call = (args: Value[], keywords?: Keywords) => Value;

/** Any other object: a function, a macro, a namespace, a loop. */
export interface Instance {
  readonly type: string;
  readonly call?: Call;
  /** Writes what `call` would give, which saves copying its spans. */
  readonly callInto?: (out: Writer, args: Value[], keywords?: Keywords) => void;
  attribute?(name: string): Value | undefined;
  /** Absent where Python would print a memory address. */
  describe?(): Str;
}

export function isInstance(value: Plain): value is Instance {
  const isData = value instanceof Sequence || value instanceof Dict || value instanceof Float;
  return (
    typeof value === 'object' && !(value === null || isData || value instanceof Stream || value instanceof Undefined)
  );
}

export function plain(value: Value): Plain {
  return value instanceof Traced ? value.value : value;
}

export function isStr(value: Value | undefined): value is Str {
  return typeof value === 'string' || (value instanceof Traced && typeof value.value === 'string');
}

export function isMarkup(value: Value): boolean {
  return value instanceof Traced && value.isMarkup;
}

export function isTrue(traced: Value): boolean {
  if (typeof traced === 'boolean') return traced;
  if (traced instanceof Undefined) return false;
  const value = plain(traced);
  if (typeof value !== 'object') return Boolean(value);
  if (value instanceof Sequence) return value.items.length > 0;
  if (value instanceof Dict) return value.size > 0;
  return value instanceof Float ? value.value !== 0 : value !== null;
}

export function typeName(traced: Value): string {
  const value = plain(traced);
  if (typeof value === 'string') return isMarkup(traced) ? 'Markup' : 'str';
  if (typeof value !== 'object') return typeof value === 'boolean' ? 'bool' : 'int';
  if (value === null) return 'NoneType';
  if (value instanceof Float) return 'float';
  if (value instanceof Dict) return 'dict';
  return value instanceof Undefined ? 'Undefined' : value.type;
}

export function tuple(...items: Value[]): Sequence {
  return new Sequence(items, 'tuple');
}

export function toInt(value: bigint): Int {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** An argument that must be a whole number. One too large to matter comes back inexact. */
export function toIndex(traced: Value): number {
  const value = plain(traced);
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return Number(value);
  return raise('TypeError', `'${typeName(value)}' object cannot be interpreted as an integer`);
}

export function fromJson(json: Json, origin: Origin | undefined): Value {
  if (typeof json === 'string') return origin && json !== '' ? new Traced(json, origin) : json;
  if (Array.isArray(json)) {
    spend(json.length);
    const items = new Array<Value>(json.length);
    for (let i = 0; i < json.length; i++) items[i] = fromJson(json[i] as Json, origin?.member(i));
    return new Sequence(items, 'list', origin);
  }
  if (json instanceof Map) return new Dict(json, true, origin);
  const value = typeof json === 'number' || json instanceof ExactNumber ? fromJsonNumber(json) : json;
  return origin ? new Traced(value, origin) : value;
}

function fromJsonNumber(json: number | ExactNumber): Int | Float {
  if (typeof json === 'number' && Number.isSafeInteger(json)) return json + 0;
  const text = typeof json === 'number' ? String(json) : json.text;
  return /^-?\d+$/.test(text) ? toInt(BigInt(text)) : new Float(Number(text));
}
