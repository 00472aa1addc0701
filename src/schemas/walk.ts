import { memoize } from '../common/memo';
import { fromPointer, valueAt, type Path } from '../json/path';
import { asString, isObject, type Json, type JsonObject } from '../json/value';
import { KEYWORDS } from './keywords';

/** A place where a schema belongs, and what is written there. */
export interface SchemaPlace<Value extends Json = Json> {
  schema: Value;
  path: Path;
  /** The keyword that holds it; `undefined` for the root. */
  keyword: string | undefined;
  parent: SchemaPlace<JsonObject> | undefined;
}

/** The root and every subschema, parents first. References are not followed. */
export function placesIn(root: Json, rootPath: Path = []): SchemaPlace[] {
  const places: SchemaPlace[] = [];
  const visit = (place: SchemaPlace): void => {
    places.push(place);
    if (!isObject(place.schema)) return;
    const parent = place as SchemaPlace<JsonObject>;
    for (const [keyword, value] of place.schema) {
      if (typeof value !== 'object') continue;
      const shape = KEYWORDS.get(keyword);
      const enter = (schema: Json, ...step: Path): void =>
        visit({ schema, path: [...place.path, keyword, ...step], keyword, parent });
      if (shape === 'schemaMap' || shape === 'dependencyMap') {
        if (!isObject(value)) continue;
        for (const [key, member] of value) if (shape === 'schemaMap' || !Array.isArray(member)) enter(member, key);
      } else if (shape === 'schema' || shape === 'schemaList' || shape === 'schemaOrList') {
        if (Array.isArray(value) && shape !== 'schema') value.forEach((member, i) => enter(member, i));
        else if (isObject(value) && shape !== 'schemaList') enter(value);
      }
    }
  };
  visit({ schema: root, path: rootPath, keyword: undefined, parent: undefined });
  return places;
}

/** What a `$ref` points at within the root schema. Nothing is ever fetched. */
export function resolveRef(root: JsonObject, ref: string): Json | undefined {
  const [address = '', fragment = ''] = ref.split('#');
  const named = namedSchemas(root);
  if (fragment !== '' && !fragment.startsWith('/')) return named.get(`#${fragment}`);
  const path = fromPointer(decodeFragment(fragment));
  const bases = address === '' ? [root, ...named.values()] : [named.get(address) ?? named.get(lastSegment(address))];
  return bases.map((base) => valueAt(base, path)).find((target) => target !== undefined) ?? named.get(ref);
}

const namedSchemas = memoize((root: JsonObject) => {
  const named = new Map<string, JsonObject>();
  for (const { schema } of placesIn(root)) {
    if (!isObject(schema)) continue;
    const id = asString(schema.get('$id'))?.replace(/#$/, '');
    if (id) named.set(id, schema).set(lastSegment(id), schema);
    const anchor = asString(schema.get('$anchor') ?? schema.get('$dynamicAnchor'));
    if (anchor) named.set(`#${anchor}`, schema);
  }
  return named;
});

function lastSegment(address: string): string {
  return address.slice(address.lastIndexOf('/') + 1);
}

function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
