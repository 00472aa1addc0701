import { asArray, isObject } from '../../json/value';
import { withTool } from '../examples';
import { changeTo, renameTo, together } from '../fixes';
import { describeNames, legalName } from '../name-limits';
import { parametersPath, propertiesOf } from '../schemas';
import type { Rule } from '../types';
import { quote } from '../wording';

export const invalidPropertyName: Rule = {
  id: 'invalid-property-name',
  severity: 'error',
  summary: "A parameter's name has characters or a length that the provider refuses.",
  explanation:
    'Anthropic takes up to 64 ASCII letters, digits, `_`, `.` and `-` in the name of a top-level parameter: no ' +
    'spaces, `$`, brackets or other scripts.',
  example: withTool(
    { parameters: { type: 'object', properties: { 'city name': { type: 'string' } } } },
    { endpoint: 'anthropic' },
  ),
  reads: 'schemas',
  *check({ chat, limits }) {
    const limit = limits?.propertyName;
    if (!limit) return;
    for (const tool of chat.tools) {
      if (!isObject(tool.parameters)) continue;
      const properties = propertiesOf(tool.parameters);
      for (const key of properties.keys()) {
        const legal = legalName(key, limit);
        if (legal === key && key !== '') continue;
        const path = [...parametersPath(tool), 'properties', key];
        const listed = asArray(tool.parameters.get('required'))?.indexOf(key) ?? -1;
        const steps = [
          renameTo(path, legal),
          ...(listed < 0 ? [] : [changeTo([...parametersPath(tool), 'required', listed], legal)]),
        ];
        yield {
          path,
          at: 'key',
          message: `${limits.vendor} refuses the parameter name ${quote(key)}. Use ${describeNames(limit)}.`,
          fixes: /[A-Za-z]/.test(legal) && !properties.has(legal) ? [together(steps)] : [],
        };
      }
    }
  },
};
