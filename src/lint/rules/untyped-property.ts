import { withProperty } from '../examples';
import { setKey } from '../fixes';
import { nodesOfTool } from '../schemas';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const untypedProperty: Rule = {
  id: 'untyped-property',
  severity: 'warning',
  summary: 'A property has no `type`.',
  explanation: 'Cohere lists this among the causes of a 400. A property with `anyOf` or `$ref` needs none.',
  example: withProperty({ description: 'A city.' }, { endpoint: 'cohere' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    const certainty = limits?.propertiesNeedType;
    if (!certainty) return;
    for (const { schema, path, keyword } of chat.tools.flatMap(nodesOfTool)) {
      if (keyword !== 'properties' || ['type', 'anyOf', 'oneOf', 'allOf', '$ref'].some((key) => schema.has(key)))
        continue;
      const message = `${limits.vendor} ${REFUSES[certainty]} a property without a "type". Give it one.`;
      yield {
        path,
        at: 'key',
        severity: SEVERITY_OF[certainty],
        message,
        fixes: [setKey([...path, 'type'], 'string')],
      };
    }
  },
};
