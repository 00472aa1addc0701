/** A number that JavaScript would not print back as written: `1.0`, `1e3`, `-0`, `12345678901234567890`. */
export class ExactNumber {
  constructor(readonly text: string) {}
}

/** A Map, because plain objects reorder keys such as "2" and "1", and give `__proto__` a meaning. */
export type JsonObject = Map<string, Json>;

/** A user's value, with nothing lost. Treat it as immutable: caches are keyed on identity. */
export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;

/** What our own code may build: users' values inside plain objects, whose `undefined` keys are left out. */
export type JsonLike =
  Json | readonly JsonLike[] | Map<string, JsonLike> | { readonly [key: string]: JsonLike | undefined };

export function numberFromText(text: string): number | ExactNumber {
  const value = Number(text);
  // Past 2^53 an integer may print back unchanged and still be another number.
  const exact = String(value) === text && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return exact ? value : new ExactNumber(text);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return value instanceof Map;
}

export function asObject(value: Json | undefined): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asArray(value: Json | undefined): Json[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

export function asString(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asBoolean(value: Json | undefined): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function asNumber(value: Json | undefined): number | undefined {
  if (value instanceof ExactNumber) return Number(value.text);
  return typeof value === 'number' ? value : undefined;
}

export function toJson(value: JsonLike): Json {
  if (value === null || typeof value !== 'object' || value instanceof ExactNumber) return value;
  if (Array.isArray(value)) return value.map(toJson);
  const object: JsonObject = new Map();
  forEachMember(value, (member, key) => object.set(key, toJson(member)));
  return object;
}

export function toJsonObject(members: { readonly [key: string]: JsonLike | undefined }): JsonObject {
  return toJson(members) as JsonObject;
}

/** Visits the members of a Map or a plain object, less the `undefined` ones. */
export function forEachMember(object: object, visit: (member: JsonLike, key: string) => unknown): void {
  const visitIfSet = (member: JsonLike | undefined, key: string): unknown => member !== undefined && visit(member, key);
  if (object instanceof Map) (object as Map<string, JsonLike>).forEach(visitIfSet);
  else for (const key in object) visitIfSet((object as Record<string, JsonLike>)[key], key);
}

/** For libraries that take ordinary values, such as ajv. Loses exact numbers and key order, so never send the result on. */
export function toPlain(value: Json): unknown {
  if (value instanceof ExactNumber) return Number(value.text);
  if (Array.isArray(value)) return value.map(toPlain);
  if (!isObject(value)) return value;
  const plain: Record<string, unknown> = {};
  for (const [key, member] of value) {
    if (key !== '__proto__') plain[key] = toPlain(member);
    else Object.defineProperty(plain, key, { value: toPlain(member), enumerable: true });
  }
  return plain;
}
