import { isObject } from '../../json/value';
import { servesMistralModel } from '../../outgoing/call-ids';
import { withProperty } from '../examples';
import { setKey } from '../fixes';
import { propertiesOf } from '../schemas';
import type { Rule } from '../types';

export const notStrict: Rule = {
  id: 'not-strict',
  severity: 'hint',
  summary: "A self-hosted Mistral model is not held to a tool's schema.",
  explanation:
    'In vLLM\'s Mistral mode, the arguments of a tool without `"strict": true` are held only to being an object.',
  example: withProperty({ type: 'string' }, { endpoint: 'vllm', model: 'mistralai/Ministral-3-8B-Instruct-2512' }),
  *check({ chat, target }) {
    if (!target?.profile.limits?.mistralNeedsStrict || !servesMistralModel(chat, target.profile, target.model)) return;
    for (const { definition, parameters, functionPath } of chat.tools) {
      if (definition.has('strict') || !isObject(parameters) || propertiesOf(parameters).size === 0) continue;
      const message = 'On vLLM, a Mistral model is held to this schema only with "strict": true. Add it.';
      yield { path: [...functionPath, 'name'], message, fixes: [setKey([...functionPath, 'strict'], true)] };
    }
  },
};
