import type { Place, SourceFile } from '../chat/loaded';
import { addToGroup } from '../common/groups';
import { startsWith, valueAt, type Path } from '../json/path';
import { asObject, isObject, type Json } from '../json/value';

/**
 * A value that knows where it is written. A list or object that was put together from several places has `parts`, each
 * with a place of its own. Inside any other value, paths are the same as in its file.
 */
export interface Traced extends Place {
  value: Json;
  parts?: Map<string, Traced>;
}

export function tracedFile(file: SourceFile): Traced {
  return { file, path: [], value: file.json.value ?? new Map() };
}

export function tracedAt(whole: Traced | undefined, path: Path): Traced | undefined {
  let traced = whole;
  for (const step of path) traced = traced && memberOf(traced, step);
  return traced;
}

function memberOf({ file, path, reference, value, parts }: Traced, step: string | number): Traced | undefined {
  if (parts) return parts.get(String(step));
  const member = valueAt(value, [step]);
  return member === undefined ? undefined : { file, path: [...path, step], reference, value: member };
}

/** A value that is no list has none. */
export function itemsOf(list: Traced | undefined): Traced[] {
  return Array.isArray(list?.value) ? list.value.map((_, i) => memberOf(list, i)!) : [];
}

export function membersOf(object: Traced | undefined): [string, Traced][] {
  return [...(asObject(object?.value)?.keys() ?? [])].map((key) => [key, memberOf(object!, key)!]);
}

export function listAt({ file, path, reference }: Place, items: Traced[]): Traced {
  const parts = new Map(items.map((item, i) => [String(i), item]));
  return { file, path, reference, parts, value: items.map(({ value }) => value) };
}

/** Of two members with one key, the later value takes the earlier one's position. */
export function objectAt({ file, path, reference }: Place, members: Iterable<[string, Traced]>): Traced {
  const parts = new Map(members);
  return { file, path, reference, parts, value: new Map([...parts].map(([key, { value }]) => [key, value])) };
}

/** What takes the place of the value at a path: in a list any number of values, and in an object one or none. */
export interface Replacement {
  path: Path;
  values: Traced[];
}

export function withReplacements(whole: Traced, replacements: Replacement[]): Traced {
  if (replacements.length === 0) return whole;
  const byStep = new Map<string, Replacement[]>();
  for (const { path, values } of replacements) addToGroup(byStep, String(path[0]), { path: path.slice(1), values });
  const replace = (member: Traced, step: string | number): Traced[] => {
    const inner = byStep.get(String(step)) ?? [];
    return inner[0]?.path.length === 0 ? inner[0].values : [withReplacements(member, inner)];
  };
  if (!isObject(whole.value)) return listAt(whole, itemsOf(whole).flatMap(replace));
  return objectAt(
    whole,
    membersOf(whole).flatMap(([key, member]) => replace(member, key).map((one): [string, Traced] => [key, one])),
  );
}

export function placeIn(whole: Traced, path: Path): Place {
  let traced = whole;
  let depth = 0;
  for (; depth < path.length && traced.parts?.has(String(path[depth])); depth++) {
    traced = traced.parts.get(String(path[depth]))!;
  }
  return { file: traced.file, path: [...traced.path, ...path.slice(depth)], reference: traced.reference };
}

/** The reverse of `placeIn`. A `$file` leads to the first value that it brought. */
export function pathIn(whole: Traced, file: string, written: Path): Path | undefined {
  const holds = (place: Place | undefined): boolean => place?.file.path === file && startsWith(written, place.path);
  if (holds(whole.reference)) return [];
  if (holds(whole) && (!whole.parts || whole.path.length === written.length)) return written.slice(whole.path.length);
  for (const [key, part] of whole.parts ?? []) {
    const rest = pathIn(part, file, written);
    if (rest) return [Array.isArray(whole.value) ? Number(key) : key, ...rest];
  }
  return undefined;
}
