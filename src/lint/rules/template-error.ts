import { question } from '../examples';
import { promptFacts } from '../prompt-facts';
import type { FileRule } from '../types';

export const templateError: FileRule = {
  id: 'template-error',
  severity: 'error',
  summary: 'The template raises an exception on this chat.',
  explanation:
    'Templates refuse what their model was not trained on, such as a system prompt or two user messages in a row, ' +
    "and the message is then the template's own. It may also be broken Jinja, or run without end.",
  example: { chat_template: "{{ raise_exception('Only one turn is supported.') }}", messages: [question] },
  async check(context) {
    const { path, loaded, failure } = await promptFacts(context);
    if (!loaded || !failure) return [];
    return [{ path, message: (await import('../../prompt/render')).describeFailure(failure, loaded) }];
  },
};
