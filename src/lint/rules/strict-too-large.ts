import type { Tool } from '../../chat/types';
import { asArray, asString, type Json } from '../../json/value';
import { question } from '../examples';
import { declares, nodesOfTool, parametersPath, propertiesOf, type SchemaNode } from '../schemas';
import { strictTools } from '../strict';
import type { Rule } from '../types';
import { SEVERITY_OF } from '../wording';

const MEASURES = {
  tools: 'strict tools',
  properties: 'properties',
  optional: 'optional parameters',
  unions: 'parameters that are unions',
  depth: 'levels of nested objects',
  enumValues: 'enum values',
  characters: 'characters of names and enum values',
  longEnum: 'characters for one long enum',
};

type Measure = keyof typeof MEASURES;

export const strictTooLarge: Rule = {
  id: 'strict-too-large',
  severity: 'error',
  summary: 'Strict schemas are larger than the provider takes.',
  explanation:
    'OpenAI allows a strict tool 5,000 properties, 10 levels of nesting, 1,000 enum values and 120,000 characters ' +
    'of names and values; an enum of over 250 values may have 15,000 characters. Anthropic allows a request 20 ' +
    'strict tools, 24 optional parameters and 16 unions. Cohere allows 200 fields over all tools. The tool that ' +
    'goes past the limit is marked.',
  example: {
    endpoint: 'anthropic',
    messages: [question],
    tools: Array.from({ length: 21 }, (_, i) => ({ name: `tool_${i}`, strict: true })),
  },
  *check(context) {
    const found = strictTools(context);
    if (!found) return;
    const { perTool, perRequest } = found.strict;
    const totals = { tools: 0, optional: 0, unions: 0, properties: 0 };
    for (const tool of found.tools) {
      const size = sizeOf(tool, perTool?.longEnum[0] ?? Infinity);
      const tooMany = (measure: Measure, limit: number, where: string): string =>
        `In strict mode, ${found.vendor} takes at most ${limit} ${MEASURES[measure]} in ${where}. Make the schemas smaller, or turn strict mode off.`;
      for (const measure of ['properties', 'depth', 'enumValues', 'characters', 'longEnum'] as const) {
        const limit = (measure === 'longEnum' ? perTool?.longEnum[1] : perTool?.[measure]) ?? Infinity;
        if (size[measure] > limit) yield { path: parametersPath(tool), message: tooMany(measure, limit, 'a tool') };
      }
      for (const measure of ['tools', 'optional', 'unions', 'properties'] as const) {
        const limit = perRequest?.[measure] ?? Infinity;
        const wasWithin = totals[measure] <= limit;
        totals[measure] += size[measure];
        if (wasWithin && totals[measure] > limit) {
          yield {
            path: parametersPath(tool),
            severity: SEVERITY_OF[perRequest!.certainty],
            message: tooMany(measure, limit, 'a request'),
          };
        }
      }
    }
  },
};

function sizeOf(tool: Tool, shortEnum: number): Record<Measure, number> {
  const size = { tools: 1, properties: 0, optional: 0, unions: 0, depth: 0, enumValues: 0, characters: 0, longEnum: 0 };
  const lengthOf = (values: Json[]): number =>
    values.reduce<number>((sum, value) => sum + (asString(value)?.length ?? 0), 0);
  const depthOf = (node: SchemaNode | undefined): number =>
    node ? Number(declares(node.schema, 'object')) + depthOf(node.parent) : 0;
  for (const node of nodesOfTool(tool)) {
    const { schema, keyword } = node;
    const names = [...propertiesOf(schema).keys()];
    const required = new Set(asArray(schema.get('required')));
    const values = asArray(schema.get('enum')) ?? [];
    const definition = keyword === '$defs' || keyword === 'definitions' ? node.path.at(-1)! : '';
    size.properties += names.length;
    size.optional += names.filter((key) => !required.has(key)).length;
    size.unions += Number(keyword === 'properties' && (schema.has('anyOf') || Array.isArray(schema.get('type'))));
    size.depth = Math.max(size.depth, depthOf(node));
    size.enumValues += values.length;
    size.characters += lengthOf(names) + lengthOf(values) + lengthOf([schema.get('const') ?? null, definition]);
    if (values.length > shortEnum) size.longEnum = Math.max(size.longEnum, lengthOf(values));
  }
  return size;
}
