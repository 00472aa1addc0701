import type { Chat, Tool } from '../chat/types';
import { valueAt, type Path } from '../json/path';
import { asObject, isObject, type Json, type JsonObject } from '../json/value';
import { typesAllowedBy, type JsonType } from '../schemas/type-names';
import { placesIn, type SchemaPlace } from '../schemas/walk';
import { memoizeLast } from './memo';
import { expectationsOf } from './placed';

const FORMAT = ['response_format', 'json_schema'];

/** One schema or subschema. Its path leads from the top of the file. */
export type SchemaNode = SchemaPlace<JsonObject>;

/** Of tools with one name, the first. */
export function toolsByName({ tools }: Chat): ReadonlyMap<string, Tool> {
  return indexByName(tools);
}

const indexByName = memoizeLast((tools: Tool[]) => {
  const byName = new Map<string, Tool>();
  for (const tool of tools) if (tool.name !== '' && !byName.has(tool.name)) byName.set(tool.name, tool);
  return byName;
});

/** The tools' schemas, and those that an answer must fit, with all that is written in them where a schema belongs. */
export const schemaPlaces = memoizeLast((chat: Chat): SchemaPlace[] => {
  const places: SchemaPlace[] = [];
  const add = (path: Path, schema = valueAt(chat.root, path)): void => {
    for (const place of placesAt(schema, path)) places.push(place);
  };
  for (const tool of chat.tools) add(parametersPath(tool), tool.parameters);
  for (const { path } of expectationsOf(chat)) add([...path, 'schema']);
  const format = asObject(valueAt(chat.root, FORMAT));
  if (format) add(format.has('schema') || format.has('name') ? [...FORMAT, 'schema'] : FORMAT);
  return places;
});

export const schemaNodes = memoizeLast((chat: Chat): SchemaNode[] => schemaPlaces(chat).filter(isNode));

export function nodesOfTool(tool: Tool): SchemaNode[] {
  return placesOfTool(tool).filter(isNode);
}

export function placesOfTool(tool: Tool): SchemaPlace[] {
  return placesAt(tool.parameters, parametersPath(tool));
}

export function parametersPath({ functionPath, definition, parameters }: Tool): Path {
  const key = ['input_schema', 'schema'].find(
    (one) => parameters && !definition.has('parameters') && definition.has(one),
  );
  return [...functionPath, key ?? 'parameters'];
}

/** A strict `response_format` is held to the rules for a strict tool's parameters, so it is read as such a tool. */
export function strictFormat({ root }: Chat): Tool[] {
  const definition = asObject(valueAt(root, FORMAT));
  if (definition?.get('strict') !== true) return [];
  return [
    {
      path: FORMAT,
      functionPath: FORMAT,
      definition,
      name: '',
      description: undefined,
      parameters: definition.get('schema'),
    },
  ];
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
