import { promptFacts } from '../prompt-facts';
import type { FileRule } from '../types';

/** An estimate counts only when it is over by more than it can be wrong. */
const ESTIMATE_MARGIN = 1.5;

export const overContextLength: FileRule = {
  id: 'over-context-length',
  severity: 'warning',
  summary: "The prompt has more tokens than the model's context holds.",
  explanation:
    'A server refuses such a prompt, or silently cuts it. The length is known from a model folder, an `hf:` model ' +
    'or a GGUF file.',
  example: { template: 'tiny', messages: [{ role: 'user', content: 'one two three four five six seven eight' }] },
  exampleFiles: { 'tiny/tokenizer_config.json': { model_max_length: 4, chat_template: '{{ messages[0].content }}' } },
  async check(context) {
    const { prompt, loaded } = await promptFacts(context);
    const limit = loaded?.contextLength;
    // No token is shorter than a byte, so most prompts need no tokenizer to be cleared.
    if (!prompt || !limit || Buffer.byteLength(prompt.text) <= limit) return [];
    const { ids, ends } = await (await import('../../prompt/tokens/count')).countTokens(prompt.text, loaded);
    if (ends.length <= limit * (ids ? 1 : ESTIMATE_MARGIN)) return [];
    const count = `${ids ? '' : 'about '}${ends.length.toLocaleString('en')}`;
    const message = `The prompt has ${count} tokens, and the model's context length is ${limit.toLocaleString('en')}. Shorten the chat, its tools or its documents.`;
    return [{ path: context.chat.messagesPath, at: 'key', message }];
  },
};
