// Fast paths for `message.role` and `message['role']`. They skip the general look-up, and trace a value only if it may
// be printed.
import type { Json } from '../../json/value';
import { Namespace } from '../library/globals';
import { getAttribute, getItem, isDictAttribute } from '../python/access';
import { Dict, fromJson, Sequence, Undefined, type Value } from '../python/values';
import type { Expression } from '../syntax/tree';
import type { Evaluate } from './scope';

/**
 * What is asked of an expression. `all`: it may be printed, so it is traced. `value`: it is only compared or measured.
 * `kind`: of a list, a dict or a missing member, only the type and the truth count.
 */
export type Use = 'all' | 'value' | 'kind';

/** The name that an expression reads, if it is written out and on a dict can only mean a member. */
export function memberName(node: Expression): string | undefined {
  const key = node.type === 'item' ? node.operands[1] : undefined;
  const name = node.type === 'attribute' ? node.name : key?.type === 'constant' ? key.value : undefined;
  return typeof name === 'string' && !isDictAttribute(name) ? name : undefined;
}

/** Reads the member of any owner. */
export function memberReader(node: Expression, name: string): (owner: Value) => Value {
  const lookUp = node.type === 'attribute' ? getAttribute : getItem;
  return (owner) => {
    if (!(owner instanceof Dict || owner instanceof Namespace)) return lookUp(owner, name);
    const member = owner instanceof Dict ? owner.get(name) : owner.attribute(name);
    return member === undefined ? new Undefined(name, owner) : member;
  };
}

export function compileMember(node: Expression, name: string, subject: Evaluate, use: Use): Evaluate {
  const read = memberReader(node, name);
  const { slot } = subject;
  if (use === 'kind') {
    return (frame) => {
      const owner = slot === undefined ? subject(frame) : (frame.slots[slot] as Value);
      const json = owner instanceof Dict ? owner.json : undefined;
      return json ? ofSameKind(json.get(name)) : read(owner);
    };
  }
  return (frame) => {
    const owner = slot === undefined ? subject(frame) : (frame.slots[slot] as Value);
    if (!(owner instanceof Dict)) return read(owner);
    const member = use === 'all' ? owner.get(name) : owner.peek(name);
    return member === undefined ? new Undefined(name, owner) : member;
  };
}

const MISSING = new Undefined(null);
const FILLED_LIST = new Sequence([null]);

function ofSameKind(member: Json | undefined): Value {
  if (member === undefined) return MISSING;
  if (typeof member === 'string') return member;
  return Array.isArray(member) && member.length > 0 ? FILLED_LIST : fromJson(member, undefined);
}
