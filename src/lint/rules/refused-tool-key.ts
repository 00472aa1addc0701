import { toPointer } from '../../json/path';
import { withTool } from '../examples';
import { remove } from '../fixes';
import { structureOf } from '../structure';
import type { Rule } from '../types';
import { quote } from '../wording';

export const refusedToolKey: Rule = {
  id: 'refused-tool-key',
  severity: 'warning',
  summary: 'A tool has a key that the provider refuses.',
  explanation:
    'Mistral and Cohere answer 422 to any key of a tool that they do not know, and Cohere does not know `strict`: ' +
    'it has `strict_tools` for the whole request. Chatfile leaves such keys out, but your own code may not.',
  example: withTool({ strict: true }, { endpoint: 'cohere' }),
  reads: 'schemas',
  *check(context) {
    const { chat, limits } = context;
    if (!limits?.toolKeys || chat.tools.length === 0) return;
    const reported = new Set(structureOf(context).strayKeys.map(({ path }) => toPointer(path)));
    for (const { definition, functionPath } of chat.tools) {
      for (const key of definition.keys()) {
        if (limits.toolKeys.function.includes(key) || limits.toolKeys.tool.includes(key)) continue;
        const path = [...functionPath, key];
        if (reported.has(toPointer(path))) continue;
        const advice =
          key === 'strict' ? 'use the top-level "strict_tools" in its place' : 'remove it for your own code';
        yield {
          path,
          at: 'key',
          message: `${limits.vendor} refuses ${quote(key)} on a tool. Chatfile leaves it out; ${advice}.`,
          fixes: [remove(path)],
        };
      }
    }
  },
};
