import { withTool } from '../examples';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const longDescription: Rule = {
  id: 'long-description',
  severity: 'hint',
  summary: "A tool's description may be too long for the provider.",
  explanation:
    'Older OpenAI models and some Azure deployments refuse a description of more than 1,024 characters. Newer ' +
    'ones take far more.',
  example: withTool({ description: 'The weather now. '.repeat(61) }, { endpoint: 'openai' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    if (!limits?.maxDescription) return;
    const { length, certainty } = limits.maxDescription;
    for (const { description = '', functionPath } of chat.tools) {
      if (description.length <= length) continue;
      const message = `${limits.vendor} ${REFUSES[certainty]} a description of more than ${length} characters. If it does, shorten this one.`;
      yield { path: [...functionPath, 'description'], at: 'key', severity: SEVERITY_OF[certainty], message };
    }
  },
};
