import { calling, question, withTool } from '../examples';
import { changeTo } from '../fixes';
import { toolsByName } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

export const undeclaredTool: Rule = {
  id: 'undeclared-tool',
  severity: 'warning',
  summary: 'A call names a tool that is not in `tools`.',
  explanation:
    'The model made the name up, or the tool has been renamed or removed. A file with no `tools` at all is taken ' +
    'for a transcript, and left alone.',
  example: { ...withTool({}), messages: [question, calling('call00001', '{}', 'wether')] },
  *check({ chat }) {
    if (!Array.isArray(chat.root.get('tools'))) return;
    const declared = toolsByName(chat);
    const guesses = new Map<string, string | undefined>();
    for (const { name, functionPath } of chat.calls) {
      // Command A calls the second one to read its documents.
      if (name === '' || name === 'direct-injected-document' || declared.has(name)) continue;
      if (!guesses.has(name)) guesses.set(name, didYouMean(name, declared.keys()));
      const guess = guesses.get(name);
      const path = [...functionPath, 'name'];
      yield {
        path,
        message: `No tool is named ${quote(name)}. ${guessOr(guess, 'Declare it under "tools".')}`,
        fixes: guess ? [changeTo(path, guess)] : [],
      };
    }
  },
};
