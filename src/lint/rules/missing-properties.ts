import { asObject } from '../../json/value';
import { withTool } from '../examples';
import { safely, setKey } from '../fixes';
import { declares, parametersPath } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const missingProperties: Rule = {
  id: 'missing-properties',
  severity: 'warning',
  summary: "A tool's `parameters` have no `properties`.",
  explanation:
    'OpenAI is widely reported to answer `object schema missing properties`. An empty `properties` is enough.',
  example: withTool({ parameters: { type: 'object' } }, { endpoint: 'openai' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    const certainty = limits?.needsRootProperties;
    if (!certainty) return;
    for (const tool of chat.tools) {
      const schema = asObject(tool.parameters);
      if (!schema || !declares(schema, 'object') || limits.refusedAtRoot?.some((keyword) => schema.has(keyword)))
        continue;
      if ([...schema.keys()].some((key) => didYouMean(key, ['properties']))) continue;
      const path = parametersPath(tool);
      const message = `${limits.vendor} ${REFUSES[certainty]} an object schema without "properties". Add them, even if empty.`;
      yield { path, severity: SEVERITY_OF[certainty], message, fixes: [safely(setKey([...path, 'properties'], {}))] };
    }
  },
};
