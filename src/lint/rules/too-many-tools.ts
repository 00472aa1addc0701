import { question } from '../examples';
import type { Rule } from '../types';
import { REFUSES, SEVERITY_OF } from '../wording';

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  severity: 'error',
  summary: 'There are more tools than the provider takes.',
  explanation:
    'OpenAI refuses more than 128 tools in one request, and Mistral documents the same limit. The first tool past ' +
    'the limit is marked.',
  example: {
    endpoint: 'openai',
    messages: [question],
    tools: Array.from({ length: 129 }, (_, i) => ({ name: `tool_${i}` })),
  },
  *check({ chat, limits }) {
    if (!limits?.maxTools) return;
    const { count, certainty } = limits.maxTools;
    const extra = chat.tools[count];
    if (!extra) return;
    const message = `${limits.vendor} ${REFUSES[certainty]} more than ${count} tools, and there are ${chat.tools.length}. Offer fewer.`;
    yield { path: extra.path, severity: SEVERITY_OF[certainty], message };
  },
};
