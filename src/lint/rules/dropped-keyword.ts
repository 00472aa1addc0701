import { KEYWORDS } from '../../schemas/keywords';
import { withProperty } from '../examples';
import { nodesOfTool, type SchemaNode } from '../schemas';
import type { Rule } from '../types';

const TELLS_LITTLE = ['title', '$schema', '$id', '$comment', 'additionalProperties'];

export const droppedKeyword: Rule = {
  id: 'dropped-keyword',
  severity: 'warning',
  summary: 'The server removes a keyword before the model sees the schema.',
  explanation:
    'Ollama keeps only `type`, `description`, `enum`, `items`, `anyOf`, `properties` and `required` of a ' +
    'property, and gives no sign of dropping the rest. Whatever is inside `items` or `$defs` survives. Put the ' +
    'constraint in the description, where the model will read it. Keywords that tell a model little, such as ' +
    '`title`, are only a hint.',
  example: withProperty({ type: 'string', pattern: '^[A-Z]' }, { endpoint: 'ollama' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    const kept = limits?.keptKeywords;
    if (!kept) return;
    const isRebuilt = ({ keyword, parent }: SchemaNode): boolean =>
      !parent ||
      ((keyword === 'properties' || (keyword === 'anyOf' && parent.parent !== undefined)) && isRebuilt(parent));
    for (const { schema, path, parent } of chat.tools.flatMap(nodesOfTool).filter(isRebuilt)) {
      for (const keyword of schema.keys()) {
        if (!KEYWORDS.has(keyword) || (parent ? kept.property : kept.root).includes(keyword)) continue;
        const advice = keyword === '$ref' ? 'Write the schema out here.' : 'Say it in a description instead.';
        yield {
          path: [...path, keyword],
          at: 'key',
          severity: TELLS_LITTLE.includes(keyword) ? 'hint' : undefined,
          message: `${limits.vendor} removes "${keyword}" before the model sees it. ${advice}`,
        };
      }
    }
  },
};
