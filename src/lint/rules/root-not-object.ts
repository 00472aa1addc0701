import { asObject } from '../../json/value';
import { withTool } from '../examples';
import { changeTo, safely, setKey } from '../fixes';
import { declares, parametersPath, typesOf } from '../schemas';
import { toolsAndFormat } from '../strict';
import type { Rule } from '../types';

export const rootNotObject: Rule = {
  id: 'root-not-object',
  severity: 'error',
  summary: 'A tool\'s `parameters` do not have `"type": "object"`.',
  explanation:
    'Arguments are always an object. OpenAI, Cohere, Anthropic and LM Studio refuse any other root, and the last ' +
    'two also `{}`, which is a warning because Chatfile fills it in. Elsewhere, a root of another type is a warning.',
  example: withTool({ parameters: { type: 'string' } }, { endpoint: 'lmstudio' }),
  reads: 'schemas',
  *check(context) {
    const { limits, native } = context;
    for (const tool of toolsAndFormat(context)) {
      const schema = asObject(tool.parameters);
      if (!schema || declares(schema, 'object')) continue;
      const path = parametersPath(tool);
      const refusal =
        limits?.needsObjectRoot &&
        `${limits.vendor} takes only an object as ${tool.path[0] === 'tools' ? "a tool's parameters" : 'a strict format'}.`;
      if (typesOf(schema)) {
        const message = `${refusal ?? "A tool's arguments are always an object."} Use "type": "object", with this schema as one of its properties.`;
        yield { path: [...path, 'type'], severity: refusal ? undefined : 'warning', message };
      } else if (refusal && schema.size === 0) {
        const message = native
          ? `${refusal} Write {"type": "object", "properties": {}}.`
          : `${refusal} Chatfile sends {"type": "object", "properties": {}}; write that for your own code.`;
        const fixes = [safely(changeTo(path, { type: 'object', properties: {} }))];
        yield { path, severity: native ? undefined : 'warning', message, fixes };
      } else if (refusal && !schema.has('type') && !limits.refusedAtRoot?.some((keyword) => schema.has(keyword))) {
        yield {
          path,
          message: `${refusal} Add "type": "object".`,
          fixes: [safely(setKey([...path, 'type'], 'object'))],
        };
      }
    }
  },
};
