import { asObject } from '../../json/value';
import { withTool } from '../examples';
import { parametersPath } from '../schemas';
import { toolsAndFormat } from '../strict';
import type { Rule } from '../types';

export const rootCombinator: Rule = {
  id: 'root-combinator',
  severity: 'error',
  summary: "A tool's `parameters` have `oneOf`, `anyOf` or the like at the top.",
  explanation:
    'OpenAI and Anthropic refuse these at the top level, though they take them inside a property. Merge the ' +
    'branches into one object, move the choice into a property, or make a tool for each branch.',
  example: withTool(
    { parameters: { type: 'object', oneOf: [{ required: ['city'] }, { required: ['postcode'] }] } },
    { endpoint: 'openai' },
  ),
  reads: 'schemas',
  *check(context) {
    const { limits } = context;
    if (!limits?.refusedAtRoot) return;
    for (const tool of toolsAndFormat(context)) {
      for (const keyword of limits.refusedAtRoot) {
        if (!asObject(tool.parameters)?.has(keyword)) continue;
        const fault =
          tool.path[0] === 'tools'
            ? "a tool's parameters. Move it into a property, or make a tool for each form"
            : 'a strict format. Move it into a property';
        const message = `${limits.vendor} refuses "${keyword}" at the top of ${fault}.`;
        yield { path: [...parametersPath(tool), keyword], at: 'key', message };
      }
    }
  },
};
