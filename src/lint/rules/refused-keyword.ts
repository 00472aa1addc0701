import { withProperty } from '../examples';
import { remove } from '../fixes';
import { nodesOfTool } from '../schemas';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const refusedKeyword: Rule = {
  id: 'refused-keyword',
  severity: 'hint',
  summary: 'A schema has a keyword that the provider may refuse.',
  explanation:
    "Gemini's native API refuses `$schema`, `additionalProperties`, `const` and `propertyNames`. Its " +
    'OpenAI-compatible endpoint, which Chatfile uses, mostly takes them.',
  example: withProperty({ const: 'Oslo' }, { endpoint: 'gemini' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    if (!limits?.refusedKeywords) return;
    const { keywords, certainty } = limits.refusedKeywords;
    for (const { schema, path: schemaPath } of chat.tools.flatMap(nodesOfTool)) {
      for (const keyword of keywords.filter((one) => schema.has(one))) {
        const path = [...schemaPath, keyword];
        const message = `${limits.vendor} ${REFUSES[certainty]} "${keyword}". If it does, remove it.`;
        yield { path, at: 'key', severity: SEVERITY_OF[certainty], message, fixes: [remove(path)] };
      }
    }
  },
};
