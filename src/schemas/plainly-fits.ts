import { isEqual } from '../json/compare';
import { asNumber, isObject, type Json } from '../json/value';
import { KEYWORDS } from './keywords';
import { hasType, typesAllowedBy } from './type-names';

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'format', '$schema', '$defs']);

/**
 * True if the value fits a schema that uses only the everyday keywords. Most calls do, and loading ajv and compiling a
 * schema cost more than the rest of a run. False means only that ajv has to decide.
 */
export function plainlyFits(schema: Json, value: Json): boolean {
  if (!isObject(schema)) return schema !== false;
  for (const [keyword, rule] of schema) {
    switch (keyword) {
      case 'type': {
        const types = typesAllowedBy(rule);
        if (types && !hasType(value, types)) return false;
        break;
      }
      case 'properties':
        if (!isObject(value) || !isObject(rule)) break;
        for (const [key, member] of value) if (!plainlyFits(rule.get(key) ?? true, member)) return false;
        break;
      case 'additionalProperties': {
        const declared = schema.get('properties');
        if (!isObject(value)) break;
        for (const [key, member] of value) {
          if (!(isObject(declared) && declared.has(key)) && !plainlyFits(rule, member)) return false;
        }
        break;
      }
      case 'required':
        if (isObject(value) && Array.isArray(rule) && !rule.every((key) => value.has(key as string))) return false;
        break;
      case 'items':
        if (Array.isArray(rule)) return false;
        if (Array.isArray(value) && !value.every((item) => plainlyFits(rule, item))) return false;
        break;
      case 'anyOf':
        if (!Array.isArray(rule) || !rule.some((branch) => plainlyFits(branch, value))) return false;
        break;
      case 'enum':
        if (!Array.isArray(rule) || !(rule.includes(value) || rule.some((item) => isEqual(item, value)))) return false;
        break;
      case 'minimum':
        if ((asNumber(value) ?? NaN) < (asNumber(rule) ?? NaN)) return false;
        break;
      case 'maximum':
        if ((asNumber(value) ?? NaN) > (asNumber(rule) ?? NaN)) return false;
        break;
      default:
        if (!ANNOTATIONS.has(keyword) && KEYWORDS.has(keyword)) return false;
    }
  }
  return true;
}
