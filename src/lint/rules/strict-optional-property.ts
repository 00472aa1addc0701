import { insertItems } from '../../json/edit';
import { valueAt } from '../../json/path';
import { asArray, isObject, type Json } from '../../json/value';
import { typesAllowedBy } from '../../schemas/type-names';
import { withProperty } from '../examples';
import { changeTo, together } from '../fixes';
import { declares, nodesOfTool, propertiesOf, type SchemaNode } from '../schemas';
import { strictTools } from '../strict';
import type { Fix, Rule } from '../types';
import { quote } from '../wording';

export const strictOptionalProperty: Rule = {
  id: 'strict-optional-property',
  severity: 'error',
  summary: 'A strict schema has too few required properties.',
  explanation:
    'Under `strict`, OpenAI needs every property in `required`; one that may be left out is written as a union ' +
    'with `null`. Under `strict_tools`, Cohere needs at least one required property in every object, so a tool ' +
    'without parameters cannot be strict.',
  example: withProperty({ type: 'string' }, { endpoint: 'cohere', strict_tools: true }),
  reads: 'schemas',
  *check(context) {
    const { vendor, strict, tools = [] } = strictTools(context) ?? {};
    for (const tool of tools) {
      if (strict?.oneRequired && tool.parameters === undefined) {
        yield {
          path: tool.functionPath,
          message: `Under "strict_tools", ${vendor} refuses a tool without parameters. Give it a required one, or turn that off.`,
        };
      }
      for (const node of nodesOfTool(tool)) {
        const required = new Set(asArray(node.schema.get('required')));
        if (strict?.oneRequired && required.size === 0 && declares(node.schema, 'object')) {
          yield {
            path: [...node.path, 'required'],
            message: `Under "strict_tools", ${vendor} needs a required property in every object. Add one to "required".`,
          };
        }
        if (!strict?.allRequired) continue;
        for (const [key, property] of propertiesOf(node.schema)) {
          if (required.has(key) || valueAt(property, ['required']) === true) continue;
          yield {
            path: [...node.path, 'properties', key],
            at: 'key',
            message: `Under "strict", ${vendor} needs every property in "required". Add ${quote(key)}, and let it be null if it is optional.`,
            fixes: requiring(node, key, property),
          };
        }
      }
    }
  },
};

function requiring({ path }: SchemaNode, key: string, property: Json): Fix[] {
  const listing: Fix = {
    title: `Require ${quote(key)}`,
    safe: false,
    edits: (json) => insertItems(json, [...path, 'required'], [key]),
  };
  const types = isObject(property) ? typesAllowedBy(property.get('type')) : undefined;
  if (!types || types.includes('null')) return [listing];
  const at = [...path, 'properties', key];
  const allowed = asArray(valueAt(property, ['enum']));
  const nulling = [
    changeTo([...at, 'type'], [...types, 'null']),
    ...(allowed ? [changeTo([...at, 'enum'], [...allowed, null])] : []),
  ];
  return [{ ...together([listing, ...nulling]), title: `Require ${quote(key)}, and let it be null` }, listing];
}
