import { withTool } from '../examples';
import { isMisspelt } from '../structure';
import type { Rule } from '../types';
import { quote } from '../wording';

export const missingDescription: Rule = {
  id: 'missing-description',
  severity: 'hint',
  summary: 'A tool has no description.',
  explanation: 'The model chooses among tools by their descriptions. Say what the tool does, and when to use it.',
  example: withTool({ description: undefined }),
  reads: 'schemas',
  *check(context) {
    for (const { name, description, functionPath } of context.chat.tools) {
      if (name === '' || description?.trim() || isMisspelt(context, functionPath, 'description')) continue;
      const path = [...functionPath, description === undefined ? 'name' : 'description'];
      yield { path, message: `${quote(name)} has no description. Say what it does and when to use it.` };
    }
  },
};
