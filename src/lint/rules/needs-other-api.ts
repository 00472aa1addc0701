import { withTool } from '../examples';
import { setKey } from '../fixes';
import type { Rule } from '../types';

export const needsOtherApi: Rule = {
  id: 'needs-other-api',
  severity: 'warning',
  summary: "The model takes this request only on another of its vendor's APIs.",
  explanation:
    "OpenAI's current models take tools only on the Responses API, and its `-pro` and `-codex` models are served " +
    'nowhere else. Chatfile sends such a chat there by itself, but code that sends it to Chat Completions is ' +
    'refused. Name the endpoint `openai-responses` if that is what your code uses.',
  example: withTool({}, { endpoint: 'openai', model: 'gpt-6-astra' }),
  *check({ target, native, isRecord, loaded }) {
    const rerouted = target?.profile.rerouted;
    if (!rerouted || native) return;
    const isTopLevel = !isRecord && loaded.placeOf([]).path.length === 0;
    yield {
      path: ['model'],
      message: `${rerouted.reason} Chatfile sends this chat to ${target.profile.title}; do the same in your own code.`,
      fixes: isTopLevel ? [setKey(['endpoint'], rerouted.to)] : [],
    };
  },
};
