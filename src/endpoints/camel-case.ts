import { isObject, type Json, type JsonObject } from '../json/value';

/**
 * Google's and Amazon's APIs spell their keys in camelCase, and their Python and Ruby clients in snake_case, with `null`
 * for what is not set. This gives the API's form. The values under `usersOwn`, such as arguments, stay as they are.
 */
export function camelCased(object: JsonObject, usersOwn: ReadonlySet<string>): JsonObject {
  const convert = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(convert);
    return isObject(value) ? camelCased(value, usersOwn) : value;
  };
  const converted: JsonObject = new Map();
  for (const [written, value] of object) {
    const key = camelCase(written);
    if (value !== null) converted.set(key, usersOwn.has(key) ? value : convert(value));
  }
  return converted;
}

export function camelCase(key: string): string {
  return key.replace(/(?<=[a-z\d])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
