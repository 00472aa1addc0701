import { isObject } from '../../json/value';
import { HAS_SHAPE, KEYWORDS } from '../../schemas/keywords';
import { withProperty } from '../examples';
import { remove, renameTo } from '../fixes';
import { schemaNodes } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { quote } from '../wording';

/** OpenAPI's and editors' own keywords, some of which are close to JSON Schema's. */
const IN_COMMON_USE = /^(x-.*|example|id|enumNames|propertyOrder(ing)?|discriminator|xml)$/;

export const misspeltKeyword: Rule = {
  id: 'misspelt-keyword',
  severity: 'warning',
  summary: 'A key of a schema looks like a misspelt or misplaced keyword.',
  explanation:
    'JSON Schema ignores keys that it does not know, so the constraint or description silently does nothing. Keys ' +
    'that resemble no keyword, such as `x-order`, are left alone.',
  example: withProperty({ type: 'string', descripton: 'A city.' }),
  reads: 'schemas',
  *check({ chat }) {
    for (const { schema, path: schemaPath } of schemaNodes(chat)) {
      for (const [key, value] of schema) {
        if (KEYWORDS.has(key) || IN_COMMON_USE.test(key)) continue;
        const path = [...schemaPath, key];
        const guess = didYouMean(key, KEYWORDS.keys());
        if (guess !== undefined && HAS_SHAPE[KEYWORDS.get(guess)!](value)) {
          const message = `${quote(key)} is not a JSON Schema keyword, so it does nothing. Did you mean "${guess}"?`;
          yield { path, at: 'key', message, fixes: [schema.has(guess) ? remove(path) : renameTo(path, guess)] };
        } else if (isObject(value) && typeof value.get('type') === 'string' && !schema.has('properties')) {
          yield {
            path,
            at: 'key',
            message: `${quote(key)} is not a JSON Schema keyword. If it is a property, put it inside "properties".`,
          };
        }
      }
    }
  },
};
