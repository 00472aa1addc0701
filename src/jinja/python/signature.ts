import { raise } from '../fault';
import { isStr, typeName, type Keywords, type Str, type Value } from './values';

/** A filter, test or method. */
export interface Builtin<Self = Value, Result = Value> {
  (self: Self, args: Value[], keywords?: Keywords): Result;
  /** The same with nothing to bind, where every argument is optional. */
  readonly bare?: (self: Self) => Result;
}

/**
 * Binds arguments as Python does. In `signature`, names are separated by spaces, `?` ends an optional one, and `_` is
 * one that cannot be passed by keyword. An argument that was left out is `undefined`, so give it a default.
 */
export function takes<Self = Value, Result = Value>(
  signature: string,
  body: (self: Self, ...args: Value[]) => Result,
): Builtin<Self, Result> {
  const parameters = signature.split(' ').filter(Boolean);
  const names = parameters.map((parameter) => parameter.replace('?', ''));
  const required = parameters.filter((parameter) => !parameter.endsWith('?')).length;
  const builtin: Builtin<Self, Result> = (self, args, keywords) => {
    if (args.length > names.length)
      raise('TypeError', `expected at most ${names.length} arguments, got ${args.length}`);
    const bound = keywords ? bindKeywords(names, args, keywords) : args;
    for (let i = 0; i < required; i++) if (bound[i] === undefined) raise('TypeError', `missing argument ${i + 1}`);
    return bound.length === 0 ? body(self) : body(self, ...bound);
  };
  return Object.assign(builtin, { bare: required === 0 ? body : undefined });
}

function bindKeywords(names: string[], args: Value[], keywords: Keywords): Value[] {
  const bound = [...args];
  for (const [name, value] of keywords) {
    const i = name === '_' ? -1 : names.indexOf(name);
    if (i < 0) raise('TypeError', `got an unexpected keyword argument '${name}'`);
    if (i < args.length) raise('TypeError', `got multiple values for argument '${name}'`);
    bound[i] = value;
  }
  return bound;
}

/** A Map, so that a template which asks for `constructor` finds nothing. */
export function table<Member>(members: Record<string, Member>): ReadonlyMap<string, Member> {
  return new Map(Object.entries(members));
}

export function strArgument(value: Value): Str {
  return isStr(value) ? value : raise('TypeError', `must be str, not ${typeName(value)}`);
}
