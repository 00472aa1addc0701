import { asNumber, isObject, type Json } from '../json/value';

/** What a keyword's value must be, in draft 7 or 2020-12. */
const KEYWORDS_BY_SHAPE = {
  schema: `additionalProperties additionalItems unevaluatedProperties unevaluatedItems propertyNames contains
    contentSchema not if then else`,
  schemaList: 'allOf anyOf oneOf prefixItems',
  schemaMap: 'properties patternProperties dependentSchemas $defs definitions',
  schemaOrList: 'items',
  dependencyMap: 'dependencies',
  nameListMap: 'dependentRequired',
  nameList: 'required',
  types: 'type',
  count: 'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum',
  positive: 'multipleOf',
  // `nullable` is OpenAPI's, which Gemini's schemas follow.
  boolean: 'uniqueItems deprecated readOnly writeOnly nullable',
  string: `title description pattern format contentEncoding contentMediaType $ref $schema $id $anchor $comment
    $dynamicRef $dynamicAnchor`,
  list: 'enum examples',
  anything: 'const default $vocabulary',
};

export type Shape = keyof typeof KEYWORDS_BY_SHAPE;

export const KEYWORDS: ReadonlyMap<string, Shape> = new Map(
  Object.entries(KEYWORDS_BY_SHAPE).flatMap(([shape, words]) =>
    words.split(/\s+/).map((word) => [word, shape as Shape] as const),
  ),
);

export function isSchema(value: Json | undefined): boolean {
  return isObject(value) || typeof value === 'boolean';
}

const isString = (value: Json): boolean => typeof value === 'string';
const isNameList = (value: Json): boolean => Array.isArray(value) && value.every(isString);
const isFilledList = (value: Json): boolean => Array.isArray(value) && value.length > 0;

/** Subschemas are not looked into: each is judged when a walk reaches it. */
export const HAS_SHAPE: Record<Shape, (value: Json) => boolean> = {
  schema: isSchema,
  schemaList: isFilledList,
  schemaMap: isObject,
  schemaOrList: (value) => isSchema(value) || isFilledList(value),
  dependencyMap: isObject,
  nameListMap: (value) => isObject(value) && [...value.values()].every(isNameList),
  nameList: isNameList,
  types: (value) => isString(value) || (isFilledList(value) && isNameList(value)),
  count: (value) => Number.isInteger(asNumber(value)) && asNumber(value)! >= 0,
  number: (value) => asNumber(value) !== undefined,
  positive: (value) => (asNumber(value) ?? 0) > 0,
  boolean: (value) => typeof value === 'boolean',
  string: isString,
  list: Array.isArray,
  anything: () => true,
};
