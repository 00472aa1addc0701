import { wholeFileOf } from '../../chat/variants';
import { PLAIN_NAME } from '../../profiles/limits';
import { withTool } from '../examples';
import { describeNames, legalName } from '../name-limits';
import { ownMentions, renameTool, toolsInFile } from '../names';
import { toolsByName } from '../schemas';
import type { Fix, Rule } from '../types';
import { quote, REFUSES, SEVERITY_OF } from '../wording';

export const invalidToolName: Rule = {
  id: 'invalid-tool-name',
  severity: 'error',
  summary: "A tool's name has characters or a length that the provider refuses.",
  explanation:
    'With no endpoint, names are held to what OpenAI and Mistral take: up to 64 ASCII letters, digits, `_` and ' +
    '`-`. Cohere allows no `-`, and Gemini allows `.` and `:`. On a server with no such limit this is only a ' +
    'hint. The fix renames the tool throughout the file, but not in your code, so it is never applied by `--fix`.',
  example: withTool({ name: 'weather.now' }),
  *check(context) {
    const { chat, target, limits } = context;
    const limit = limits?.toolName ?? PLAIN_NAME;
    const who = limits?.toolName ? `${limits.vendor} ${REFUSES[limit.certainty]}` : 'Most providers refuse';
    const severity = target && !limits?.toolName ? 'hint' : SEVERITY_OF[limit.certainty];
    const declared = toolsByName(chat);
    for (const { definition, functionPath } of chat.tools) {
      if (definition.get('name') === '')
        yield { path: [...functionPath, 'name'], message: 'A tool needs a name. Give it one.' };
    }
    for (const { name, path, place } of ownMentions(chat)) {
      // Mistral checks the names in a history too. A declared one is reported once, where it is declared.
      const isChecked =
        place === 'definition' ||
        (limits?.mistralHistory && !declared.has(name) && (place === 'call' || place === 'result'));
      const legal = isChecked ? legalName(name, limit) : name;
      if (legal === name) continue;
      const whole = wholeFileOf(context);
      const rename: Fix = {
        title: `Rename to "${legal}" everywhere`,
        safe: false,
        edits: () => renameTool(whole, name, legal),
      };
      const isUsable = /[A-Za-z]/.test(legal) && !toolsInFile(whole.chat).has(legal);
      yield {
        path,
        severity,
        message: `${who} the name ${quote(name)}. Use ${describeNames(limit)}.`,
        fixes: isUsable ? [rename] : [],
      };
    }
  },
};
