import { removeValue } from '../../json/edit';
import { parseValue } from '../../json/parse';
import type { Path } from '../../json/path';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../../json/value';
import { HAS_SHAPE, isSchema, KEYWORDS, type Shape } from '../../schemas/keywords';
import { describeTypeOf } from '../../schemas/problems';
import { typesMeantBy } from '../../schemas/type-names';
import type { SchemaPlace } from '../../schemas/walk';
import { withProperty } from '../examples';
import { changeTo, remove, safely } from '../fixes';
import { schemaPlaces } from '../schemas';
import type { Finding, Fix, Rule } from '../types';
import { quote } from '../wording';

const WANTED: Record<Shape, string> = {
  schema: 'a schema, true or false',
  schemaList: 'a list of one or more schemas',
  schemaMap: 'an object with a schema for each name',
  schemaOrList: 'a schema, such as {"type": "string"}',
  dependencyMap: 'an object',
  nameListMap: 'an object with a list of names for each name',
  nameList: 'a list of property names',
  types: 'the name of a type, or a list of them',
  count: 'a whole number, 0 or more',
  number: 'a number',
  positive: 'a number above 0',
  boolean: 'true or false',
  string: 'a string',
  list: 'a list',
  anything: 'a value',
};

export const invalidSchema: Rule = {
  id: 'invalid-schema',
  severity: 'error',
  summary: 'A schema is not valid JSON Schema.',
  explanation:
    'Each keyword must have the kind of value that draft 7 or 2020-12 gives it. Mistral and Anthropic refuse such ' +
    'a schema outright, often without naming the tool. The schemas of `expect` and `response_format` are checked ' +
    'too.',
  example: withProperty({ type: 'integer', minimum: 0, exclusiveMinimum: true }),
  reads: 'schemas',
  *check({ chat }) {
    for (const place of schemaPlaces(chat)) {
      const { schema, path, parent } = place;
      if (!isObject(schema)) {
        if (!parent || !isSchema(schema)) yield notASchema(place);
        continue;
      }
      for (const [keyword, value] of schema) {
        const shape = KEYWORDS.get(keyword);
        // A boolean `required` has a rule of its own.
        if (!shape || (keyword === 'required' && typeof value === 'boolean')) continue;
        if (!HAS_SHAPE[shape](value)) {
          const at = [...path, keyword];
          yield {
            path: at,
            message: `"${keyword}" must be ${WANTED[shape]}, not ${quote(value)}.`,
            fixes: mend(schema, at, shape, value),
          };
        } else if (
          (shape === 'nameList' || shape === 'types') &&
          Array.isArray(value) &&
          new Set(value).size < value.length
        ) {
          const seen = new Set<Json>();
          const repeat = [...path, keyword, value.map((item) => seen.size === seen.add(item).size).lastIndexOf(true)];
          yield {
            path: repeat,
            message: `"${keyword}" lists this twice. Remove one.`,
            fixes: [safely(changeTo([...path, keyword], [...new Set(value)], 'Remove the repeats'))],
          };
        }
      }
    }
  },
};

function notASchema({ schema, path, keyword }: SchemaPlace): Finding {
  const key = String(path.at(-1));
  if (
    keyword === 'properties' &&
    (key === 'required' ? Array.isArray(schema) : key === 'type' && schema === 'object')
  ) {
    return {
      path,
      at: 'key',
      message: `"${key}" is inside "properties", where it reads as a property. Move it out, beside "properties".`,
    };
  }
  const message = `A schema must be an object, such as {"type": "${keyword ? 'string' : 'object'}"}, not ${describeTypeOf(schema)}.`;
  return { path, message, fixes: asSchema(path, schema) };
}

/** People write a type's name, or the schema's JSON text, where the schema belongs. */
function asSchema(path: Path, value: Json): Fix[] {
  if (typeof value !== 'string') return [];
  const meant = typesMeantBy(value) ? { type: value } : asObject(parseValue(value));
  return meant ? [safely(changeTo(path, meant, 'Write it as a schema'))] : [];
}

function mend(schema: JsonObject, path: Path, shape: Shape, value: Json): Fix[] {
  const keyword = String(path.at(-1));
  if (keyword.startsWith('exclusive') && typeof value === 'boolean') return [modernBound(schema, path, value)];
  if (value === null && keyword === 'type') return [changeTo(path, 'null'), remove(path)];
  if (value === null) return [safely(remove(path))];
  if (shape === 'types' && Array.isArray(value) && value.includes(null))
    return [
      safely(
        changeTo(
          path,
          value.map((one) => one ?? 'null'),
        ),
      ),
    ];
  if (shape === 'schemaMap' && asArray(value)?.length === 0) return [safely(changeTo(path, {}))];
  if (typeof value !== 'string') return [];
  const parsed = parseValue(value.replace(/^(True|False)$/, (word) => word.toLowerCase()));
  // The next round moves a boolean `required` to its list.
  const isFlag = keyword === 'required' && typeof parsed === 'boolean';
  if (parsed !== undefined && (isFlag || HAS_SHAPE[shape](parsed))) return [safely(changeTo(path, parsed))];
  if (shape === 'nameList' || shape === 'list') {
    const fix = changeTo(path, value.split(/\s*,\s*/));
    const isOneItem = shape === 'list' ? /^[\w-]+$/.test(value) : asObject(schema.get('properties'))?.has(value);
    return [isOneItem ? safely(fix) : fix];
  }
  return shape === 'schema' || shape === 'schemaOrList' ? asSchema(path, value) : [];
}

/** In draft 4, `exclusiveMinimum` was a flag on `minimum`. */
function modernBound(schema: JsonObject, path: Path, isExclusive: boolean): Fix {
  const inclusive = String(path.at(-1)).replace('exclusiveM', 'm');
  const bound = schema.get(inclusive);
  if (!isExclusive || bound === undefined) return safely(remove(path));
  const replace = changeTo(path, bound);
  return {
    ...replace,
    safe: true,
    edits: (json) => [...replace.edits(json), ...removeValue(json, [...path.slice(0, -1), inclusive])],
  };
}
