import { withProperty } from '../examples';
import { setKey } from '../fixes';
import { declares, nodesOfTool } from '../schemas';
import { strictTools } from '../strict';
import type { Rule } from '../types';

export const strictOpenObject: Rule = {
  id: 'strict-open-object',
  severity: 'error',
  summary: 'An object in a strict schema allows other keys.',
  explanation:
    'Under `strict`, OpenAI and Anthropic need `"additionalProperties": false` on every object, nested ones ' +
    'included.',
  example: withProperty({ type: 'string' }, { endpoint: 'anthropic' }, { strict: true }),
  reads: 'schemas',
  *check(context) {
    const { vendor, strict, tools = [] } = strictTools(context) ?? {};
    if (!strict?.closedObjects) return;
    for (const { schema, path } of tools.flatMap(nodesOfTool)) {
      if (!(declares(schema, 'object') || schema.has('properties')) || schema.get('additionalProperties') === false)
        continue;
      const closing = [...path, 'additionalProperties'];
      yield {
        path: closing,
        message: `Under "strict", ${vendor} needs "additionalProperties": false on every object. Set it here.`,
        fixes: [setKey(closing, false)],
      };
    }
  },
};
