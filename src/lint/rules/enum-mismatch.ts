import type { Path } from '../../json/path';
import { asArray, type Json } from '../../json/value';
import { describeTypes } from '../../schemas/problems';
import { hasType } from '../../schemas/type-names';
import { withProperty } from '../examples';
import { remove } from '../fixes';
import { schemaNodes, typesOf } from '../schemas';
import type { Rule } from '../types';
import { conversions } from '../value-fixes';
import { quote } from '../wording';

export const enumMismatch: Rule = {
  id: 'enum-mismatch',
  severity: 'warning',
  summary: "A value in `enum` or `const` is not of the schema's type.",
  explanation:
    'A value must satisfy both `type` and `enum`, so this one can never be given. On a list, the `enum` usually ' +
    'belongs inside `items`.',
  example: withProperty({ type: 'integer', enum: ['1', '2'] }),
  reads: 'schemas',
  *check({ chat, limits }) {
    for (const { schema, path } of schemaNodes(chat)) {
      const values = asArray(schema.get('enum'));
      if (!values && !schema.has('const')) continue;
      if (values?.length === 0) {
        const empty = [...path, 'enum'];
        const message = 'An empty "enum" allows no value at all. List the values, or remove it.';
        yield { path: empty, severity: limits?.grammar && 'error', message, fixes: [remove(empty)] };
      }
      if (limits?.refusesEmptyEnumText && path[0] === 'tools' && values?.includes('')) {
        const blank = [...path, 'enum', values.indexOf('')];
        const message = `${limits.vendor} refuses an empty text in "enum". Remove it, and make the property optional.`;
        yield { path: blank, message, fixes: [remove(blank, 'Remove ""')] };
      }
      const types = typesOf(schema);
      if (!types) continue;
      const places: [Json, Path][] = values?.map((value, i) => [value, [...path, 'enum', i]]) ?? [
        [schema.get('const')!, [...path, 'const']],
      ];
      const wrong = places.filter(([value]) => !hasType(value, types));
      if (values && wrong.length > 0 && wrong.length === values.length && types.includes('array')) {
        yield {
          path: [...path, 'enum'],
          message: 'This "enum" applies to the whole list, so no list fits it. Move it inside "items".',
        };
        continue;
      }
      for (const [value, at] of wrong) {
        const message = `${quote(value)} is not ${describeTypes(types)}, so it can never be given. Change it, or change "type".`;
        yield { path: at, message, fixes: [...conversions(at, value, types), remove(at, `Remove ${quote(value)}`)] };
      }
    }
  },
};
