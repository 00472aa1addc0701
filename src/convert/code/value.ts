import type { Range } from '../../json/parse';
import type { ExactNumber, Json } from '../../json/value';
import { MAX_DEPTH } from '../../json/well-formed';
import { Unconvertible } from '../types';

/** Code whose value only running it would tell. */
export class Unknown implements Range {
  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

export type Value = null | boolean | number | ExactNumber | string | Unknown | Value[] | Members;
export type Members = Map<string | Unknown, Value>;

/** Limits the size of the values. A few lines that each double a variable would otherwise fill the memory. */
export class Budget {
  private left: number;

  constructor(text: string) {
    this.left = 2_000_000 + 20 * text.length;
  }

  spend(size: number): void {
    this.left -= size;
    if (this.left < 0) throw new Unconvertible('This code builds values that are far larger than its own text.', 0);
  }

  /** A copy without its unknown parts, which are added to `gaps`. */
  settle(value: Value, gaps: Unknown[], depth = 0): Json | undefined {
    this.spend(typeof value === 'string' ? value.length + 1 : 4);
    if (depth > MAX_DEPTH) throw new Unconvertible(`Lists and objects are nested more than ${MAX_DEPTH} deep.`, 0);
    if (value instanceof Unknown) return void gaps.push(value);
    const inner = (member: Value): Json | undefined => this.settle(member, gaps, depth + 1);
    if (Array.isArray(value)) return value.map(inner).filter((item) => item !== undefined);
    if (!(value instanceof Map)) return value;
    const object = new Map<string, Json>();
    for (const [key, member] of value) {
      const settled = inner(key instanceof Unknown ? key : member);
      if (settled !== undefined) object.set(key as string, settled);
    }
    return object;
  }

  /** The value, if all of it is known. */
  known(value: Value): Json | undefined {
    const gaps: Unknown[] = [];
    const settled = this.settle(value, gaps);
    return gaps.length === 0 ? settled : undefined;
  }
}
