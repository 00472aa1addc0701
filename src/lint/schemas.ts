import { readChat } from '../chat/read';
import type { Chat, Tool } from '../chat/types';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../json/value';
import { typesAllowedBy, type JsonType } from '../schemas/type-names';
import { placesIn, type SchemaPlace } from '../schemas/walk';
import { memoizeLast } from './memo';

/** An object of the file, and where it is. */
export interface Placed {
  keys: JsonObject;
  path: Path;
}

/** One schema or subschema. Its path leads from the top of the file. */
export type SchemaNode = SchemaPlace<JsonObject>;

/** The objects of a list, such as `cases`. */
export function objectsIn({ keys, path }: Placed, key: string): Placed[] {
  const list = asArray(keys.get(key));
  return list?.flatMap((one, i) => (isObject(one) ? { keys: one, path: [...path, key, i] } : [])) ?? [];
}

export function topOf(chat: Chat): Placed {
  return { keys: chat.root, path: [] };
}

/** The top level and each variant: wherever the top-level keys may stand. */
export const levelsOf = memoizeLast((chat: Chat): Placed[] => [topOf(chat), ...objectsIn(topOf(chat), 'variants')]);

/** Every `expect` of the file. */
export const expectationsOf = memoizeLast((chat: Chat): Placed[] =>
  [...levelsOf(chat), ...objectsIn(topOf(chat), 'cases')]
    .filter(({ keys }) => isObject(keys.get('expect')))
    .map(({ keys, path }) => ({ keys: keys.get('expect') as JsonObject, path: [...path, 'expect'] })),
);

/** The file's list of tools, then that of each variant. */
export const toolListsOf = memoizeLast((chat: Chat): Tool[][] =>
  levelsOf(chat).map(({ keys, path }) => {
    if (path.length === 0) return chat.tools;
    const inFile = (tool: Tool): Tool => ({
      ...tool,
      path: [...path, ...tool.path],
      functionPath: [...path, ...tool.functionPath],
    });
    return readChat(keys).tools.map(inFile);
  }),
);

export const allTools = memoizeLast((chat: Chat): Tool[] =>
  levelsOf(chat).length > 1 ? toolListsOf(chat).flat() : chat.tools,
);

/** Of tools with one name, the first. */
export const toolsByName = memoizeLast(
  (chat: Chat): ReadonlyMap<string, Tool> =>
    new Map(
      allTools(chat)
        .filter(({ name }) => name !== '')
        .reverse()
        .map((tool) => [tool.name, tool]),
    ),
);

/** The tools' schemas, and those that an answer must fit, with all that is written in them where a schema belongs. */
export const schemaPlaces = memoizeLast((chat: Chat): SchemaPlace[] => {
  const places: SchemaPlace[] = [];
  const add = (path: Path, schema = valueAt(chat.root, path)): void => {
    for (const place of placesAt(schema, path)) places.push(place);
  };
  for (const tool of allTools(chat)) add(parametersPath(tool), tool.parameters);
  for (const { path } of expectationsOf(chat)) add([...path, 'schema']);
  for (const level of levelsOf(chat)) for (const path of formatSchema(level)) add(path);
  return places;
});

export const schemaNodes = memoizeLast((chat: Chat): SchemaNode[] => schemaPlaces(chat).filter(isNode));

export function nodesOfTool(tool: Tool): SchemaNode[] {
  return placesOfTool(tool).filter(isNode);
}

export function placesOfTool(tool: Tool): SchemaPlace[] {
  return placesAt(tool.parameters, parametersPath(tool));
}

export function parametersPath({ functionPath }: Tool): Path {
  return [...functionPath, 'parameters'];
}

export function rootOf(node: SchemaNode): JsonObject {
  return node.parent ? rootOf(node.parent) : node.schema;
}

export function declares(schema: JsonObject, type: JsonType): boolean {
  return typesAllowedBy(schema.get('type'))?.includes(type) ?? false;
}

export function propertiesOf(schema: JsonObject): JsonObject {
  return asObject(schema.get('properties')) ?? new Map<string, Json>();
}

function formatSchema({ keys, path }: Placed): Path[] {
  const format = valueAt(keys, ['response_format', 'json_schema']);
  if (!isObject(format)) return [];
  const isWrapped = format.has('schema') || format.has('name');
  return [[...path, 'response_format', 'json_schema', ...(isWrapped ? ['schema'] : [])]];
}

function placesAt(schema: Json | undefined, path: Path): SchemaPlace[] {
  return schema === undefined || schema === null ? [] : placesIn(schema, path);
}

function isNode(place: SchemaPlace): place is SchemaNode {
  return isObject(place.schema);
}

/** The types that a schema allows, with OpenAPI's `nullable`. */
export function typesOf(schema: JsonObject): JsonType[] | undefined {
  const types = typesAllowedBy(schema.get('type'));
  return types && schema.get('nullable') === true ? [...types, 'null'] : types;
}
