import { asString, isObject, toPlain, type Json, type JsonObject } from '../json/value';
import { HAS_SHAPE, KEYWORDS } from './keywords';
import { compilePattern } from './pattern';
import { typesAllowedBy } from './type-names';
import { resolveRef } from './walk';

type PlainSchema = Record<string, unknown>;

const NOT_FOR_AJV = new Set([
  '$defs',
  'definitions',
  'contentSchema',
  'nullable',
  'examples',
  'default',
  '$vocabulary',
]);

/**
 * A user's schema, of either draft, as a 2020-12 schema that ajv compiles. Loose type names get their meaning. What is
 * malformed, dangling or named in `without` is left out, so that a fault in a schema is never blamed on a value.
 */
export function schemaAsMeant(root: JsonObject, without: readonly string[]): PlainSchema {
  const targets = new Map<Json, number>();

  const convert = (schema: Json): PlainSchema | boolean => {
    if (!isObject(schema)) return schema !== false;
    const plain: PlainSchema = {};
    for (const [keyword, value] of schema) {
      const shape = KEYWORDS.get(keyword);
      if (!shape || shape === 'string' || shape === 'types' || NOT_FOR_AJV.has(keyword)) continue;
      if (!HAS_SHAPE[shape](value) || without.includes(keyword)) continue;
      if (shape === 'schema' || shape === 'schemaList' || shape === 'schemaOrList') {
        plain[keyword] = Array.isArray(value) ? value.map(convert) : convert(value);
      } else if (shape === 'schemaMap' || shape === 'dependencyMap') {
        const convertMember = (member: Json): unknown =>
          shape === 'dependencyMap' && HAS_SHAPE.nameList(member) ? member : convert(member);
        plain[keyword] = Object.fromEntries([...(value as JsonObject)].map(([key, sub]) => [key, convertMember(sub)]));
      } else {
        plain[keyword] = toPlain(value);
      }
    }
    const types = typesAllowedBy(schema.get('type'));
    if (types) plain.type = schema.get('nullable') === true ? [...new Set([...types, 'null'])] : types;
    if (Array.isArray(plain.enum) && plain.enum.length === 0) delete plain.enum;

    const format = asString(schema.get('format'));
    if (format !== undefined && !without.includes('format')) plain.format = format;
    const pattern = asString(schema.get('pattern'));
    if (pattern !== undefined && isUsable(pattern)) plain.pattern = pattern;
    const ref = without.includes('$ref') ? undefined : asString(schema.get('$ref') ?? schema.get('$dynamicRef'));
    const target = ref === undefined ? undefined : resolveRef(root, ref);
    if (target !== undefined) {
      if (!targets.has(target)) targets.set(target, targets.size);
      plain.$ref = `#/$defs/${targets.get(target)}`;
    }
    return withUsableKeys(withModernTuple(plain));
  };

  const isUsable = (pattern: string): boolean =>
    !without.includes('pattern') && compilePattern(pattern) instanceof RegExp;

  const withUsableKeys = (plain: PlainSchema): PlainSchema => {
    if (!Object.keys(plain.patternProperties ?? {}).every(isUsable)) {
      // Without the patterns there is no telling which keys are additional.
      for (const keyword of ['patternProperties', 'additionalProperties', 'unevaluatedProperties'])
        delete plain[keyword];
    }
    // ajv skips a property of this name, but matches it as a pattern.
    const hidden = Object.getOwnPropertyDescriptor(plain.properties ?? {}, '__proto__');
    if (hidden)
      plain.patternProperties = { ...(plain.patternProperties ?? {}), '^__proto__$': hidden.value as unknown };
    return plain;
  };

  const converted = convert(root) as PlainSchema;
  const $defs: PlainSchema = {};
  // Converting a target can add more targets, which this loop then reaches.
  for (const [target, index] of targets) $defs[index] = convert(target);
  return { ...converted, $defs };
}

function withModernTuple({ additionalItems, ...plain }: PlainSchema): PlainSchema {
  return Array.isArray(plain.items) ? { ...plain, prefixItems: plain.items, items: additionalItems ?? true } : plain;
}
