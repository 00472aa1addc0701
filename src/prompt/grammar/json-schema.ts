import { printSpaced } from '../../json/print';
import { asArray, asNumber, asObject, asString, isObject, type Json, type JsonObject } from '../../json/value';
import { hasType, JSON_TYPES, typesAllowedBy, type JsonType } from '../../schemas/type-names';
import { resolveRef } from '../../schemas/walk';
import { anyOf, literal, repeated, wholeNumbers, type Rules } from './rules';

const LARGEST_INTEGER = 10 ** 15 - 1;
/** Schemas that are joined by `allOf` or `$ref` may refer to each other in a circle. */
const MOST_JOINS = 20;

const DATE = '[0-9]{4} "-" ("0" [1-9] | "1" [0-2]) "-" ("0" [1-9] | [12] [0-9] | "3" [01])';
const CLOCK = '([01] [0-9] | "2" [0-3]) ":" [0-5] [0-9]';
const TIME = `${CLOCK} ":" [0-5] [0-9] ("." [0-9]{1,6})? ("Z" | [+-] ${CLOCK})`;
const FORMATS = new Map([
  ['date', DATE],
  ['time', TIME],
  ['date-time', `${DATE} "T" ${TIME}`],
  ['uuid', '[0-9a-fA-F]{8} ("-" [0-9a-fA-F]{4}){3} "-" [0-9a-fA-F]{12}'],
]);

/** White space between the parts of a value. It is bounded, since a small model can go on with it for ever. */
export function space(rules: Rules): string {
  return rules.define('space', '(" " | "\\n" [ \\t]{0,20})?');
}

/**
 * A rule for the JSON values that fit a schema. It holds types, keys, `enum`, `const`, lengths, whole numbers' bounds
 * and the date formats. It leaves the rest, such as `pattern`, to the check that every call gets before it runs.
 */
export function jsonRule(rules: Rules, root: JsonObject): string {
  const gap = space(rules);
  const comma = `"," ${gap}`;
  const names = new Map<Json, string>();
  const anything: JsonObject = new Map();

  function valueRule(written: Json | undefined): string {
    const schema = asObject(written) ?? anything;
    // Every reference to one schema shares its rule, which lets a schema hold itself.
    const key = schema.size === 1 && schema.has('$ref') ? schema.get('$ref')! : schema;
    if (!names.has(key)) {
      names.set(key, rules.reserve('value'));
      rules.define(names.get(key)!, anyOf(shapesOf(schema, root).flatMap(shapeOptions)));
    }
    return names.get(key)!;
  }

  function shapeOptions(shape: JsonObject): string[] {
    const types = typesOf(shape);
    const listed = shape.has('const') ? [shape.get('const')!] : (asArray(shape.get('enum')) ?? []);
    const fitting = listed.filter((value) => !shape.has('type') || hasType(value, types));
    const values = fitting.length > 0 ? fitting : listed;
    return values.length > 0
      ? values.map((value) => literal(printSpaced(value)))
      : types.map((type) => ofType(type, shape));
  }

  function ofType(type: JsonType, shape: JsonObject): string {
    if (type === 'object') return `"{" ${gap} ${members(shape)} ${gap} "}"`;
    if (type === 'array') return `"[" ${gap} ${items(shape)} ${gap} "]"`;
    if (type === 'string') return stringRule(rules, shape);
    if (type === 'boolean') return '("true" | "false")';
    return type === 'null' ? '"null"' : numberRule(type, shape);
  }

  /** Keys come in the schema's order, with the required ones first. Others are allowed only if it lists none. */
  function members(shape: JsonObject): string {
    const properties = asObject(shape.get('properties')) ?? new Map<string, Json>();
    const required = new Set(asArray(shape.get('required'))?.filter((key) => typeof key === 'string'));
    const others = shape.get('additionalProperties');
    const keys = [...new Set([...properties.keys(), ...required])].filter((key) => properties.get(key) !== false);
    const pair = (key: string): string =>
      `${literal(JSON.stringify(key))} ":" ${gap} ${valueRule(properties.get(key) ?? others)}`;
    if (keys.length === 0) {
      if (others === false || (shape.has('properties') && others === undefined)) return '';
      return list(`${stringRule(rules, anything)} ":" ${gap} ${valueRule(others)}`, 0, Infinity);
    }
    // Built from the last optional key back. `fromHere` matches one or more of those from this key on.
    let fromHere: string | undefined;
    for (const key of keys.filter((each) => !required.has(each)).reverse()) {
      fromHere = rules.add('keys', fromHere ? `${pair(key)} (${comma} ${fromHere})? | ${fromHere}` : pair(key));
    }
    const head = keys
      .filter((key) => required.has(key))
      .map(pair)
      .join(` ${comma} `);
    if (!fromHere) return head;
    return head ? `${head} (${comma} ${fromHere})?` : `${fromHere}?`;
  }

  function items(shape: JsonObject): string {
    const tuple = asArray(shape.get('prefixItems') ?? shape.get('items'));
    if (tuple) return tuple.map(valueRule).join(` ${comma} `);
    return list(valueRule(shape.get('items')), count(shape, 'minItems') ?? 0, count(shape, 'maxItems') ?? Infinity);
  }

  function list(item: string, least: number, most: number): string {
    if (most < 1) return '';
    return `(${item} ${repeated(`(${comma} ${item})`, Math.max(0, least - 1), most - 1)})${least > 0 ? '' : '?'}`;
  }

  return valueRule(root);
}

/** The alternatives of a schema, each with what `$ref` and `allOf` add to it. */
function shapesOf(schema: JsonObject, root: JsonObject, budget = { joins: MOST_JOINS }): JsonObject[] {
  const keyword = ['$ref', 'allOf', 'anyOf', 'oneOf'].find((each) => schema.has(each));
  if (keyword === undefined) return [schema];
  const rest = new Map(schema);
  rest.delete(keyword);
  const value = schema.get(keyword);
  const parts = (typeof value === 'string' ? [resolveRef(root, value)] : (asArray(value) ?? [])).filter(isObject);
  if (parts.length === 0 || budget.joins <= 0) return shapesOf(rest, root, budget);
  // Alternatives share what is left, so that unions of unions cannot multiply without end.
  const isUnion = keyword === 'anyOf' || keyword === 'oneOf';
  const left = { joins: budget.joins - (isUnion ? 5 : 1) };
  if (isUnion) return parts.flatMap((part) => shapesOf(joined(rest, part), root, left));
  const whole = parts.reduce((sum, part) => {
    const [only, ...more] = shapesOf(part, root, { joins: left.joins - 4 });
    return joined(sum, more.length === 0 ? only! : part);
  }, rest);
  return shapesOf(whole, root, left);
}

function joined(first: JsonObject, second: JsonObject): JsonObject {
  const both = new Map([...first, ...second]);
  const properties = [first, second].flatMap((each) => [...(asObject(each.get('properties')) ?? [])]);
  if (properties.length > 0) both.set('properties', new Map(properties));
  const required = [first, second].flatMap((each) => asArray(each.get('required')) ?? []);
  return required.length > 0 ? both.set('required', required) : both;
}

function typesOf(shape: JsonObject): readonly JsonType[] {
  const named = typesAllowedBy(shape.get('type'));
  if (named) return shape.get('nullable') === true ? [...named, 'null'] : named;
  if (shape.has('properties') || shape.has('required')) return ['object'];
  return shape.has('items') ? ['array'] : JSON_TYPES.filter((type) => type !== 'integer');
}

function stringRule(rules: Rules, shape: JsonObject): string {
  const character = rules.define('character', '[^"\\\\\\x00-\\x1f] | "\\\\" (["\\\\/bfnrt] | "u" [0-9a-fA-F]{4})');
  const format = FORMATS.get(asString(shape.get('format')) ?? '');
  return `"\\"" ${format ?? repeated(character, count(shape, 'minLength'), count(shape, 'maxLength'))} "\\""`;
}

function numberRule(type: 'number' | 'integer', shape: JsonObject): string {
  const [minimum = -Infinity, above = -Infinity, maximum = Infinity, below = Infinity] = [
    'minimum',
    'exclusiveMinimum',
    'maximum',
    'exclusiveMaximum',
  ].map((keyword) => asNumber(shape.get(keyword)));
  const unsigned = '("0" | [1-9] [0-9]{0,19})';
  if (type === 'number')
    return `${Math.max(minimum, above) >= 0 ? '' : '"-"? '}${unsigned} ("." [0-9]{1,16})? ([eE] [+-]? [0-9]{1,2})?`;
  const least = Math.max(Math.ceil(minimum), Math.floor(above) + 1);
  const most = Math.min(Math.floor(maximum), Math.ceil(below) - 1);
  const magnitudes = (from: number, to: number): string =>
    from > LARGEST_INTEGER || (from <= 1 && to > LARGEST_INTEGER)
      ? from === 0
        ? unsigned
        : '[1-9] [0-9]{0,19}'
      : wholeNumbers(from, Math.min(to, LARGEST_INTEGER));
  if (least > most) return `"-"? ${unsigned}`;
  return anyOf([
    ...(least < 0 ? [`"-" ${magnitudes(Math.max(1, -most), -least)}`] : []),
    ...(most >= 0 ? [magnitudes(Math.max(0, least), most)] : []),
  ]);
}

function count(shape: JsonObject, keyword: string): number | undefined {
  const value = asNumber(shape.get(keyword));
  return Number.isInteger(value) && value! >= 0 ? value : undefined;
}
