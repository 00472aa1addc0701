import { asArray, isObject, numberFromText, type Json, type JsonObject } from '../../json/value';
import { camelCase } from '../camel-case';

const COUNT = /^(?:min|max)(?:Items|Length|Properties)$/;

/** Gemini's older `parameters` and `responseSchema` are OpenAPI, with types in capitals. This gives JSON Schema. */
export function fromOpenApi(written: Json): Json {
  if (Array.isArray(written)) return written.map(fromOpenApi);
  if (!isObject(written)) return written;
  const schema: JsonObject = new Map();
  for (const [writtenKey, value] of written) {
    const key = camelCase(writtenKey);
    if (value === null && key !== 'default') continue;
    if (key === 'type' && typeof value === 'string') schema.set(key, value.toLowerCase());
    else if (key === 'items' || key === 'anyOf') schema.set(key, fromOpenApi(value));
    else if (key === 'ref' && typeof value === 'string') schema.set('$ref', value.replace('#/defs/', '#/$defs/'));
    else if (/^(?:properties|\$?defs)$/.test(key) && isObject(value)) {
      const members = new Map([...value].map(([name, member]) => [name, fromOpenApi(member)]));
      schema.set(key === 'defs' ? '$defs' : key, members);
    }
    // Google's clients write a 64-bit number as text.
    else if (COUNT.test(key) && typeof value === 'string' && /^\d+$/.test(value))
      schema.set(key, numberFromText(value));
    else schema.set(key, value);
  }
  if (schema.get('nullable') === true) allowNull(schema);
  schema.delete('nullable');
  return schema;
}

function allowNull(schema: JsonObject): void {
  const [type, values, choices] = [schema.get('type'), asArray(schema.get('enum')), asArray(schema.get('anyOf'))];
  if (typeof type === 'string') schema.set('type', [type, 'null']);
  if (values) schema.set('enum', [...values, null]);
  if (choices) schema.set('anyOf', [...choices, new Map([['type', 'null']])]);
}
