import { insertItems, removeValue } from '../../json/edit';
import { valueAt } from '../../json/path';
import { asArray } from '../../json/value';
import { withProperty } from '../examples';
import { remove, safely } from '../fixes';
import { propertiesOf, schemaNodes, type SchemaNode } from '../schemas';
import type { Fix, Rule } from '../types';
import { quote } from '../wording';

export const requiredOnProperty: Rule = {
  id: 'required-on-property',
  severity: 'error',
  summary: '`required` is set as a boolean on a property.',
  explanation:
    "That was draft 3. Today `required` is a list of names beside `properties`. Mistral's answer to the old form " +
    "is `True is not of type 'array'`.",
  example: withProperty({ type: 'string', required: true }),
  reads: 'schemas',
  *check({ chat }) {
    const fixes = new Map<SchemaNode, Fix>();
    for (const { schema, path: schemaPath, keyword, parent } of schemaNodes(chat)) {
      const flag = schema.get('required');
      if (typeof flag !== 'boolean') continue;
      const path = [...schemaPath, 'required'];
      const moves = flag && keyword === 'properties';
      if (moves && !fixes.has(parent!)) fixes.set(parent!, moveToList(parent!));
      const advice = moves
        ? `Add ${quote(schemaPath.at(-1)!)} to the "required" list beside "properties".`
        : 'Remove it.';
      const isBlocked = moves && !Array.isArray(parent!.schema.get('required') ?? []);
      yield {
        path,
        message: `"required" must be a list of names, not ${flag}. ${advice}`,
        fixes: isBlocked ? [] : [moves ? fixes.get(parent!)! : safely(remove(path))],
      };
    }
  },
};

function moveToList({ schema, path }: SchemaNode): Fix {
  return {
    title: 'Move it to the "required" list',
    safe: true,
    edits(json) {
      const flagged = [...propertiesOf(schema)].flatMap(([key, property]) =>
        valueAt(property, ['required']) === true ? [key] : [],
      );
      const listed = new Set(asArray(schema.get('required')));
      return [
        ...flagged.flatMap((key) => removeValue(json, [...path, 'properties', key, 'required'])),
        ...insertItems(
          json,
          [...path, 'required'],
          flagged.filter((key) => !listed.has(key)),
        ),
      ];
    },
  };
}
