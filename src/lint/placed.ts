import type { Chat } from '../chat/types';
import type { Path } from '../json/path';
import { asArray, isObject, type JsonObject } from '../json/value';

/** An object of the file, and where it is. */
export interface Placed {
  keys: JsonObject;
  path: Path;
}

/** The objects of a list, such as `cases`. */
export function objectsIn({ keys, path }: Placed, key: string): Placed[] {
  const list = asArray(keys.get(key));
  return list?.flatMap((one, i) => (isObject(one) ? { keys: one, path: [...path, key, i] } : [])) ?? [];
}

export function topOf(chat: Chat): Placed {
  return { keys: chat.root, path: [] };
}

/** The chat's `expect`, then those of each case and its turns, and of any other owners. */
export function expectationsOf(chat: Chat, others: Placed[] = []): Placed[] {
  const cases = objectsIn(topOf(chat), 'cases').flatMap((testCase) => [testCase, ...objectsIn(testCase, 'turns')]);
  return [topOf(chat), ...cases, ...others]
    .filter(({ keys }) => isObject(keys.get('expect')))
    .map(({ keys, path }) => ({ keys: keys.get('expect') as JsonObject, path: [...path, 'expect'] }));
}

export function expectedCallsOf(chat: Chat): Placed[] {
  return expectationsOf(chat).flatMap((expect) => [...objectsIn(expect, 'calls'), ...objectsIn(expect, 'not_calls')]);
}
