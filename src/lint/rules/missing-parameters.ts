import { withTool } from '../examples';
import { safely, setKey } from '../fixes';
import { isMisspelt } from '../structure';
import type { Rule } from '../types';

export const missingParameters: Rule = {
  id: 'missing-parameters',
  severity: 'warning',
  summary: 'A tool has no `parameters`, which Mistral requires.',
  explanation:
    'Mistral answers 422. Chatfile sends `{"type": "object", "properties": {}}` in its place, but your own code ' +
    'will not.',
  example: withTool({}, { endpoint: 'mistral' }),
  reads: 'schemas',
  *check(context) {
    const { chat, limits } = context;
    if (!limits?.needsParameters) return;
    for (const { name, parameters, functionPath } of chat.tools) {
      if ((parameters ?? null) !== null || name === '' || isMisspelt(context, functionPath, 'parameters')) continue;
      yield {
        path: functionPath,
        message: `${limits.vendor} refuses a tool without "parameters". Chatfile sends an empty schema; add one for your own code.`,
        fixes: [safely(setKey([...functionPath, 'parameters'], { type: 'object', properties: {} }))],
      };
    }
  },
};
