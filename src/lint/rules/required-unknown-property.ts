import { asArray, isObject } from '../../json/value';
import { withTool } from '../examples';
import { changeTo, remove } from '../fixes';
import { propertiesOf, schemaNodes, type SchemaNode } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

const OTHER_SOURCES = ['allOf', 'anyOf', 'oneOf', '$ref', 'if', 'patternProperties', 'dependentSchemas'];
const OWN_VALUE = [undefined, 'properties', 'items', 'prefixItems', 'additionalProperties', '$defs', 'definitions'];

export const requiredUnknownProperty: Rule = {
  id: 'required-unknown-property',
  severity: 'error',
  summary: '`required` names a property that the schema does not have.',
  explanation:
    'The model is told to give a value that nothing describes, and Cohere and Gemini refuse the tool. Schemas ' +
    'that draw properties from elsewhere, through `allOf` or `$ref` for instance, are left alone.',
  example: withTool({ parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['citty'] } }),
  reads: 'schemas',
  *check({ chat }) {
    for (const node of schemaNodes(chat)) {
      const required = asArray(node.schema.get('required')) ?? [];
      const properties = propertiesOf(node.schema);
      if (required.every((key) => typeof key !== 'string' || properties.has(key)) || !listsAllItsProperties(node))
        continue;
      const listed = new Set(required);
      const spare = [...properties.keys()].filter((key) => !listed.has(key));
      for (const [i, key] of required.entries()) {
        if (typeof key !== 'string' || properties.has(key)) continue;
        const path = [...node.path, 'required', i];
        const guess = didYouMean(key, spare);
        yield {
          path,
          message: `${quote(key)} is required, but is not in "properties". ${guessOr(guess, 'Add it there, or remove it here.')}`,
          fixes: [
            ...(guess === undefined ? [] : [changeTo(path, guess)]),
            remove(path, `Remove ${quote(key)} from "required"`),
          ],
        };
      }
    }
  },
};

function listsAllItsProperties({ schema, keyword, parent }: SchemaNode): boolean {
  if (OTHER_SOURCES.some((source) => schema.has(source)) || isObject(schema.get('additionalProperties'))) return false;
  // Malformed or misspelt `properties` are reported by other rules.
  const isListed = isObject(schema.get('properties'));
  if (!isListed && [...schema.keys()].some((key) => didYouMean(key, ['properties']))) return false;
  if (OWN_VALUE.includes(keyword)) return isListed || keyword === undefined;
  return isListed && (keyword === 'anyOf' || keyword === 'oneOf') && !parent!.schema.has('properties');
}
