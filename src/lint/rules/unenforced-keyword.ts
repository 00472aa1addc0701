import { withProperty } from '../examples';
import { declares, nodesOfTool } from '../schemas';
import type { Rule } from '../types';
import { quote } from '../wording';

export const unenforcedKeyword: Rule = {
  id: 'unenforced-keyword',
  severity: 'warning',
  summary: "The server's grammar ignores a constraint.",
  explanation:
    'llama.cpp turns a schema into a grammar, and silently leaves out bounds on a `number`, most formats, `not`, ' +
    '`if`, `uniqueItems`, and `properties` beside `anyOf` or `oneOf`. The model can still read them, and Chatfile ' +
    'checks each call, but your own code must check too.',
  example: withProperty({ type: 'number', minimum: 0 }, { endpoint: 'llamacpp' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    const grammar = limits?.grammar;
    if (!grammar) return;
    for (const { schema, path } of chat.tools.flatMap(nodesOfTool)) {
      for (const [keyword, value] of schema) {
        let what: string | undefined;
        if (grammar.unenforced.includes(keyword) && value !== false) what = `"${keyword}"`;
        else if (/^(exclusiveM|m)(in|ax)imum$/.test(keyword) && declares(schema, 'number'))
          what = `"${keyword}" on a number, only on an integer`;
        else if (keyword === 'format' && typeof value === 'string' && !grammar.formats.includes(value))
          what = `the format ${quote(value)}`;
        else if (keyword === 'properties' && (schema.has('anyOf') || schema.has('oneOf')))
          what = '"properties" beside "anyOf" or "oneOf"';
        if (what)
          yield {
            path: [...path, keyword],
            at: 'key',
            message: `${limits.vendor} does not enforce ${what}. Check it in your tool.`,
          };
      }
    }
  },
};
