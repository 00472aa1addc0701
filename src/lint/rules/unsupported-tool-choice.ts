import { withTool } from '../examples';
import { changeTo, remove, safely } from '../fixes';
import type { Rule } from '../types';
import { quote } from '../wording';

export const unsupportedToolChoice: Rule = {
  id: 'unsupported-tool-choice',
  severity: 'warning',
  summary: 'The provider refuses or ignores this form of `tool_choice`.',
  explanation:
    'Only Mistral knows `any`; Cohere knows only `REQUIRED` and `NONE`; llama.cpp silently reads a named tool as ' +
    '`auto`, and LM Studio refuses one; Ollama ignores the key. Chatfile gets the effect where it can, but your ' +
    'own code will meet this.',
  example: withTool({}, { endpoint: 'llamacpp', tool_choice: { type: 'function', function: { name: 'weather' } } }),
  *check({ chat, target }) {
    const written = chat.root.get('tool_choice');
    const choice = chat.toolChoice;
    if (!target || !choice || chat.tools.length === 0) return;
    const { title, toolChoices, toolChoiceWords } = target.profile;
    const path = ['tool_choice'];
    if (!toolChoiceWords) return;
    if (choice.kind !== 'auto' && !toolChoices.includes(choice.kind)) {
      const forces = toolChoices.includes('required');
      const remedy =
        choice.kind === 'none'
          ? 'Chatfile sends no tools; do the same in your own code.'
          : forces
            ? 'Chatfile sends only that tool and requires a call; do the same in your own code.'
            : 'Ask for the call in the prompt.';
      yield {
        path,
        message: `${title} ${forces ? 'cannot be told which tool to call' : 'ignores "tool_choice"'}. ${remedy}`,
      };
    } else if (choice.kind === 'auto' && toolChoiceWords.auto.length === 0) {
      yield {
        path,
        message: `${title} has no "auto". Chatfile leaves it out; do the same in your own code.`,
        fixes: [safely(remove(path))],
      };
    } else if (choice.kind !== 'named' && toolChoices.length > 0) {
      const words = toolChoiceWords[choice.kind];
      if (words.some((word) => word === written)) return;
      const spelling = words[0]!;
      const message = `${title} refuses ${quote(written!)}. Chatfile sends "${spelling}"; write that for your own code.`;
      yield { path, message, fixes: [safely(changeTo(path, spelling))] };
    }
  },
};
