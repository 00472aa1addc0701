import { isEqual } from '../../json/compare';
import { asArray } from '../../json/value';
import { describeTypes } from '../../schemas/problems';
import { hasType } from '../../schemas/type-names';
import { withProperty } from '../examples';
import { remove } from '../fixes';
import { schemaNodes, typesOf } from '../schemas';
import type { Rule } from '../types';
import { conversions, nearestValue } from '../value-fixes';
import { quote, quoteAll } from '../wording';

export const defaultMismatch: Rule = {
  id: 'default-mismatch',
  severity: 'warning',
  summary: "A `default` is not of the schema's type, or not in its `enum`.",
  explanation:
    "Models copy defaults into their calls, which then fail the schema. A `null` default, as Python's optional " +
    'arguments produce, is only a note.',
  example: withProperty({ type: 'boolean', default: 'false' }),
  reads: 'schemas',
  *check({ chat }) {
    for (const { schema, path: schemaPath } of schemaNodes(chat)) {
      const value = schema.get('default');
      if (value === undefined) continue;
      const path = [...schemaPath, 'default'];
      const types = typesOf(schema);
      const allowed = asArray(schema.get('enum'));
      const severity = value === null ? 'info' : undefined;
      if (types && !hasType(value, types)) {
        const message = `The default ${quote(value)} is not ${describeTypes(types)}. Change it or remove it.`;
        yield { path, severity, message, fixes: [...conversions(path, value, types), remove(path)] };
      } else if (allowed?.length && !allowed.some((one) => isEqual(one, value))) {
        const message = `The default ${quote(value)} is not in "enum". Use one of ${quoteAll(allowed)}, or remove it.`;
        yield { path, severity, message, fixes: [...nearestValue(path, value, allowed), remove(path)] };
      }
    }
  },
};
