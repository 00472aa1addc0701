import { CUMULATIVE_EXPECTATIONS } from '../chat/expect';
import { valueAt } from '../json/path';
import { asString, isObject } from '../json/value';
import { itemsOf, listAt, membersOf, objectAt, type Traced } from './traced';

type Merge = (base: Traced, own: Traced) => Traced;

const MESSAGE_KEYS = ['messages', 'conversation'];
const NOT_INHERITED = ['cases', '$schema'];

/** A chat's own keys on top of those of its base. Both must be objects. */
export function extend(base: Traced, own: Traced): Traced {
  const ownMembers = membersOf(own);
  const messagesKey = MESSAGE_KEYS.find((key) => valueAt(own.value, [key]) !== undefined);
  const inherited = membersOf(base)
    .filter(([key]) => !NOT_INHERITED.includes(key))
    .map(([key, member]): [string, Traced] => [(MESSAGE_KEYS.includes(key) && messagesKey) || key, member]);
  return mergeMembers(own, inherited, ownMembers, (key) => MERGES.get(key));
}

function mergeMembers(
  at: Traced,
  inherited: [string, Traced][],
  own: [string, Traced][],
  mergeFor: (key: string) => Merge | undefined,
): Traced {
  const members = new Map(inherited);
  for (const [key, member] of own) {
    const base = members.get(key);
    const merge = mergeFor(key);
    // SDKs write null for a key that is not set.
    if (!base || !merge || base.value === null) members.set(key, member);
    else if (member.value !== null) members.set(key, merge(base, member));
  }
  return objectAt(at, members);
}

/** Where either side has the wrong type, that side is the result, so that its fault is reported and not hidden. */
function ofType(isRight: (value: Traced['value']) => boolean, merge: Merge): Merge {
  return (base, own) => [own, base].find(({ value }) => !isRight(value)) ?? merge(base, own);
}

const joinLists = ofType(Array.isArray, (base, own) => listAt(own, [...itemsOf(base), ...itemsOf(own)]));

const mergeByKey = ofType(isObject, (base, own) => objectAt(own, [...membersOf(base), ...membersOf(own)]));

/** A tool takes the position of the one that it replaces. Two of one name in one file both stay, for lint to report. */
const mergeTools = ofType(Array.isArray, (base, own) => {
  const nameOf = ({ value }: Traced): string | undefined =>
    asString(valueAt(value, ['function', 'name']) ?? valueAt(value, ['name']));
  const tools = itemsOf(base);
  const positions = new Map(tools.map((tool, i) => [nameOf(tool), i]));
  positions.delete(undefined);
  for (const tool of itemsOf(own)) {
    tools[positions.get(nameOf(tool)) ?? tools.length] = tool;
    positions.delete(nameOf(tool));
  }
  return listAt(own, tools);
});

/** A key of the chat's own replaces the base's, but the cumulative keys become one list, with the base's entries first. */
const mergeExpectations = ofType(isObject, (base, own) => {
  const entriesOf = (one: Traced): Traced[] => (Array.isArray(one.value) ? itemsOf(one) : [one]);
  const addUp: Merge = (outer, inner) => listAt(inner, [outer, inner].flatMap(entriesOf));
  return mergeMembers(own, membersOf(base), membersOf(own), (key) =>
    CUMULATIVE_EXPECTATIONS.includes(key) ? addUp : undefined,
  );
});

/** Any other key of the chat's own replaces the base's. */
const MERGES = new Map<string, Merge>([
  ['messages', joinLists],
  ['conversation', joinLists],
  ['documents', joinLists],
  ['tools', mergeTools],
  ['handlers', mergeByKey],
  ['rules', mergeByKey],
  ['expect', mergeExpectations],
]);
