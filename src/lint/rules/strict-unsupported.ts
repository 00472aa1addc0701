import { valueAt } from '../../json/path';
import { asArray, asNumber, asString, isObject, type Json } from '../../json/value';
import type { Certainty, StrictLimits } from '../../profiles/limits';
import { placesIn, resolveRef } from '../../schemas/walk';
import { withProperty } from '../examples';
import { changeTo, remove, renameTo, setKey } from '../fixes';
import { nodesOfTool, placesOfTool, rootOf, type SchemaNode } from '../schemas';
import { strictTools, toolsAndFormat } from '../strict';
import type { Rule } from '../types';
import { quote, SEVERITY_OF } from '../wording';

export const strictUnsupported: Rule = {
  id: 'strict-unsupported',
  severity: 'error',
  summary: "A strict schema uses something outside the provider's strict subset.",
  explanation:
    'Each provider enforces only part of JSON Schema, and refuses the rest under `strict`: some keywords and ' +
    'formats, siblings of `$ref` (OpenAI), recursion, numeric bounds and lookarounds (Anthropic), anchors in ' +
    'patterns (Cohere). Remove it and say it in the description, or turn `strict` off. Where it is not sure that ' +
    'the provider refuses, this is a warning.',
  example: withProperty({ type: 'string', minLength: 2 }, { endpoint: 'anthropic' }, { strict: true }),
  reads: 'schemas',
  *check(context) {
    const found = strictTools(context);
    if (!found) return;
    for (const { schema, path, keyword } of found.strict.typedSchemas ? found.tools.flatMap(placesOfTool) : []) {
      if (!saysNothing(schema) || !/^(?:properties|items|anyOf)$/.test(keyword ?? '')) continue;
      const message = `In strict mode, ${found.vendor} does not support a schema that allows any value. Give it a "type".`;
      const fix = isObject(schema) ? setKey([...path, 'type'], 'string') : changeTo(path, { type: 'string' });
      yield { path, message, fixes: [fix] };
    }
    const roots = new Set(toolsAndFormat(context).map(({ parameters }) => parameters));
    for (const node of found.tools.flatMap(nodesOfTool)) {
      for (const [keyword, value] of node.schema) {
        // Another rule reports these.
        if (roots.has(node.schema) && context.limits!.refusedAtRoot?.includes(keyword)) continue;
        const [certainty, what = `"${keyword}"`] = objection(found.strict, node, keyword, value) ?? [];
        if (!certainty) continue;
        const path = [...node.path, keyword];
        const isUnion = keyword === 'oneOf' && !node.schema.has('anyOf');
        const advice = isUnion ? 'Use "anyOf".' : 'Remove it and say it in a description, or turn strict mode off.';
        yield {
          path,
          at: 'key',
          severity: SEVERITY_OF[certainty],
          message: `In strict mode, ${found.vendor} does not support ${what}. ${advice}`,
          fixes: [isUnion ? renameTo(path, 'anyOf') : remove(path)],
        };
      }
    }
  },
};

function saysNothing(schema: Json): boolean {
  return isObject(schema)
    ? [...schema.keys()].every((key) => /^(?:description|title|default)$/.test(key))
    : typeof schema === 'boolean';
}

function objection(
  strict: StrictLimits,
  node: SchemaNode,
  keyword: string,
  value: Json,
): [Certainty, string?] | undefined {
  const { schema } = node;
  if (strict.refused.high?.includes(keyword)) return ['high'];
  if (strict.refused.medium?.includes(keyword)) return ['medium'];
  if (strict.bareRefs && schema.has('$ref') && !/^(\$ref|\$defs|definitions)$/.test(keyword))
    return ['high', `${quote(keyword)} beside "$ref"`];
  const members = asArray(value) ?? [];
  const text = asString(value);
  switch (keyword) {
    case 'format':
      return text === undefined || strict.formats.allowed.includes(text)
        ? undefined
        : [strict.formats.certainty, `the format ${quote(text)}`];
    case 'pattern': {
      const { patterns } = strict;
      const isRefused = patterns && [...(text ?? '').matchAll(patterns.refused)].some(([, refused]) => refused);
      return isRefused ? [patterns.certainty, `a pattern with ${patterns.wording}`] : undefined;
    }
    case 'minItems':
      return (asNumber(value) ?? 0) > (strict.maxMinItems ?? Infinity)
        ? ['high', `"minItems" above ${strict.maxMinItems}`]
        : undefined;
    case 'enum':
      return strict.scalarEnums && members.some((one) => isObject(one) || Array.isArray(one))
        ? ['high', 'lists or objects in "enum"']
        : undefined;
    case 'anyOf':
      return strict.plainCombinators && (schema.has('type') || schema.has('properties'))
        ? ['high', '"anyOf" beside "type" or "properties"']
        : undefined;
    case 'allOf':
      return strict.plainCombinators && cannotMerge(members)
        ? ['high', 'an "allOf" whose branches conflict, or hold "$ref", "anyOf" or "allOf"']
        : undefined;
    case '$ref':
      return strict.noRecursion && isRecursive(node) ? ['high', 'a recursive schema'] : undefined;
  }
}

function cannotMerge(branches: Json[]): boolean {
  const objects = branches.filter(isObject);
  const types = new Set(objects.flatMap((branch) => asString(branch.get('type')) ?? []));
  return (
    branches.length > 1 &&
    (types.size > 1 || objects.some((branch) => ['$ref', 'anyOf', 'allOf'].some((key) => branch.has(key))))
  );
}

function isRecursive(node: SchemaNode): boolean {
  const root = rootOf(node);
  const targetOf = (schema: Json): Json | undefined => {
    const ref = asString(valueAt(schema, ['$ref']));
    return ref === undefined ? undefined : resolveRef(root, ref);
  };
  const reached = new Set([targetOf(node.schema)]);
  for (const target of reached) {
    for (const { schema } of placesIn(target ?? null)) {
      if (schema === node.schema) return true;
      reached.add(targetOf(schema));
    }
  }
  return false;
}
