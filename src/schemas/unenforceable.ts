import type { Path } from '../json/path';
import { isObject, type Json, type JsonObject } from '../json/value';
import { HAS_SHAPE, isSchema, KEYWORDS } from './keywords';
import { compilePattern } from './pattern';
import { typesAllowedBy } from './type-names';
import { placesIn, resolveRef } from './walk';

/** Keys that other tools add to a schema, and that nobody expects to be enforced. */
const ANNOTATION = /^(x-.*|example|enumNames|propertyOrder(ing)?|discriminator)$/;

/**
 * The parts of a schema that validation would pass over: unknown keywords, malformed values and dangling references.
 * That leniency suits a tool's parameters, but a test's schema must be enforced as it is written.
 */
export function unenforceableParts(root: Json): { path: Path; message: string }[] {
  if (!isObject(root)) return [{ path: [], message: 'This must be a JSON Schema object.' }];
  return placesIn(root).flatMap(({ schema, path }) => {
    if (!isSchema(schema)) return { path, message: 'This must be a JSON Schema.' };
    return (isObject(schema) ? [...schema] : []).flatMap(([keyword, value]) => {
      const fault = faultIn(keyword, value, root);
      return fault
        ? { path: [...path, keyword], message: `${JSON.stringify(keyword)} ${fault}, so it would check nothing.` }
        : [];
    });
  });
}

function faultIn(keyword: string, value: Json, root: JsonObject): string | false {
  const shape = KEYWORDS.get(keyword);
  if (!shape) return !ANNOTATION.test(keyword) && 'is not a JSON Schema keyword';
  if (!HAS_SHAPE[shape](value)) return 'has a value of the wrong form';
  if (keyword === 'type') return !typesAllowedBy(value) && 'names no JSON type';
  if (keyword === 'enum') return (value as Json[]).length === 0 && 'is empty';
  if (keyword === '$ref') return resolveRef(root, value as string) === undefined && 'leads nowhere';
  const patterns =
    keyword === 'pattern'
      ? [value as string]
      : keyword === 'patternProperties'
        ? [...(value as JsonObject).keys()]
        : [];
  return patterns.some((pattern) => !(compilePattern(pattern) instanceof RegExp)) && 'is no regular expression';
}
