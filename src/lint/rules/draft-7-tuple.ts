import { asArray } from '../../json/value';
import { withProperty } from '../examples';
import { renameTo, safely, together } from '../fixes';
import { nodesOfTool } from '../schemas';
import type { Rule } from '../types';

export const draft7Tuple: Rule = {
  id: 'draft-7-tuple',
  severity: 'error',
  summary: '`items` is a list, which JSON Schema 2020-12 does not allow.',
  explanation:
    'Anthropic checks schemas against draft 2020-12, where a schema for each position goes under `prefixItems`.',
  example: withProperty({ type: 'array', items: [{ type: 'number' }, { type: 'number' }] }, { endpoint: 'anthropic' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    if (!limits?.needsDraft2020) return;
    for (const { schema, path: schemaPath } of chat.tools.flatMap(nodesOfTool)) {
      if (!asArray(schema.get('items'))?.length) continue;
      const path = [...schemaPath, 'items'];
      const rest = schema.has('additionalItems') ? [renameTo([...schemaPath, 'additionalItems'], 'items')] : [];
      yield {
        path,
        at: 'key',
        message: `${limits.vendor} refuses a list under "items". Write it as "prefixItems".`,
        fixes: schema.has('prefixItems') ? [] : [safely(together([renameTo(path, 'prefixItems'), ...rest]))],
      };
    }
  },
};
