import { withProperty } from '../examples';
import { safely, setKey } from '../fixes';
import { declares, nodesOfTool } from '../schemas';
import { toolsAndFormat } from '../strict';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const arrayWithoutItems: Rule = {
  id: 'array-without-items',
  severity: 'error',
  summary: 'An array schema has no `items`.',
  explanation:
    'OpenAI answers `array schema missing items`, also inside a union and when there is only `prefixItems`. ' +
    "Gemini's native API refuses it too.",
  example: withProperty({ type: 'array' }, { endpoint: 'openai' }),
  reads: 'schemas',
  *check(context) {
    const { limits } = context;
    const certainty = limits?.arraysNeedItems;
    if (!certainty) return;
    for (const tool of toolsAndFormat(context)) {
      for (const { schema, path } of nodesOfTool(tool)) {
        if (!declares(schema, 'array') || schema.has('items')) continue;
        const items = [...path, 'items'];
        // The fix of type-name goes first, since `List[str]` says what the items are.
        const isTypeMended = [schema.get('type')].flat().includes('array');
        const anyItems = tool.definition.get('strict') === true || !isTypeMended ? [] : [safely(setKey(items, {}))];
        yield {
          path: [...path, 'type'],
          severity: SEVERITY_OF[certainty],
          message: `${limits.vendor} ${REFUSES[certainty]} an array without "items". Say what its items are.`,
          fixes: [setKey(items, { type: 'string' }), ...anyItems],
        };
      }
    }
  },
};
