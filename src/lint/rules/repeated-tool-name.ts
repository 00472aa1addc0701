import { isEqual } from '../../json/compare';
import { question } from '../examples';
import { remove } from '../fixes';
import { toolsByName } from '../schemas';
import type { Rule } from '../types';
import { quote } from '../wording';

export const repeatedToolName: Rule = {
  id: 'repeated-tool-name',
  severity: 'error',
  summary: 'Two tools have the same name.',
  explanation: 'A call names its tool, so only one of them can ever run. Anthropic refuses the request.',
  example: {
    messages: [question],
    tools: [
      { name: 'weather', description: 'Now.' },
      { name: 'weather', description: 'Tomorrow.' },
    ],
  },
  *check({ chat, placeOf }) {
    for (const tool of chat.tools) {
      const twin = toolsByName(chat).get(tool.name);
      if (!twin || twin === tool) continue;
      // In a file that a `$file` names, it may be the very same text as its twin, or all that the file holds.
      const isRemovable = !placeOf(tool.path).reference;
      const fix = { ...remove(tool.path, 'Remove this tool'), safe: isEqual(twin.definition, tool.definition) };
      yield {
        path: [...tool.functionPath, 'name'],
        message: `An earlier tool is also named ${quote(tool.name)}. Rename or remove one of them.`,
        fixes: isRemovable ? [fix] : [],
      };
    }
  },
};
