import { question } from '../examples';
import type { Rule } from '../types';

export const nativeRequest: Rule = {
  id: 'native-request',
  severity: 'info',
  summary: "The file is a provider's own request, and was checked as it stands.",
  explanation:
    'A request to Responses, Anthropic, Gemini, Bedrock Converse or Ollama needs no converting to be checked. This ' +
    "note says whose rules were applied; `--endpoint` chooses another's. Gemini and Bedrock have the model in the " +
    'address, so add `"model"` or `"modelId"` to get the rules that depend on it. To preview, run or test the ' +
    'conversation, convert it to a chat file.',
  example: { model: 'gpt-5', input: [question] },
  *check({ native, chat, limits }) {
    if (!native) return;
    const rules = limits ? `${limits.vendor}'s rules` : 'the rules that all providers share';
    const unknown =
      chat.model === undefined ? ' It names no model, so the rules for particular models were not applied.' : '';
    yield { path: [], message: `This is ${native.check.title}, and was checked by ${rules}.${unknown}` };
  },
};
