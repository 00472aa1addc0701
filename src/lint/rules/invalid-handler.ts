import { HANDLER_KINDS, kindsOf } from '../../chat/handler-kinds';
import { printJson } from '../../json/print';
import { asObject, isObject } from '../../json/value';
import { keyVariables } from '../../profiles/target';
import { isKeyVariable, variablesIn } from '../../trust/environment';
import { withTool } from '../examples';
import { remove } from '../fixes';
import { isMisspelt } from '../structure';
import type { Rule } from '../types';
import { quoteAll } from '../wording';

export const invalidHandler: Rule = {
  id: 'invalid-handler',
  severity: 'error',
  summary: 'A handler does not say what runs the tool, or says it twice.',
  explanation:
    'A handler has exactly one of `mock`, `table`, `search`, `function`, `command`, `http` and `mcp`, and an ' +
    "`mcp` handler has either a `command` or a `url`. No handler may read an endpoint's key through " +
    '`${env:NAME}`.',
  example: withTool({}, { handlers: { weather: { table: 'weather.csv', search: 'docs/' } } }),
  *check(context) {
    for (const [tool, handler] of asObject(context.chat.root.get('handlers')) ?? []) {
      if (!isObject(handler)) continue;
      const path = ['handlers', tool];
      const [kind, other] = kindsOf(handler);
      const mcp = asObject(handler.get('mcp'));
      if (other) {
        const extra = [...path, other];
        yield {
          path: extra,
          at: 'key',
          message: `A handler cannot be both "${kind}" and "${other}". Remove one.`,
          fixes: [remove(extra)],
        };
      } else if (!kind && !HANDLER_KINDS.some((one) => isMisspelt(context, path, one))) {
        yield { path, message: `This handler runs nothing. Give it one of ${quoteAll(HANDLER_KINDS)}.` };
      } else if (mcp && mcp.has('command') === mcp.has('url')) {
        yield { path: [...path, 'mcp'], message: 'Give the MCP server either a "command" or a "url".' };
      }
      const reader = handler.has('http') ? 'http' : 'mcp';
      for (const variable of variablesIn(printJson(handler.get(reader) ?? null))) {
        if (!isKeyVariable(variable, keyVariables(context.definitions))) continue;
        yield {
          path: [...path, reader],
          message: `${variable} is an endpoint's key, which no handler may read. Use another variable.`,
        };
      }
    }
  },
};
