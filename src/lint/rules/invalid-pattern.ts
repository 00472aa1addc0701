import type { Path } from '../../json/path';
import { asArray, asObject, type Json } from '../../json/value';
import { compilePattern, literalAdvice, patternMeantByLiteral } from '../../schemas/pattern';
import { withProperty } from '../examples';
import { changeTo } from '../fixes';
import { expectationsOf } from '../placed';
import { schemaNodes } from '../schemas';
import type { Finding, Rule } from '../types';

export const invalidPattern: Rule = {
  id: 'invalid-pattern',
  severity: 'error',
  summary: 'A pattern is not a regular expression.',
  explanation:
    'This covers `pattern`, the keys of `patternProperties`, and `matches` under `expect`. They are read as ' +
    "JavaScript's, with Python's named groups and leading flags allowed. In JSON, each backslash is written " +
    'twice.',
  example: withProperty({ type: 'string', pattern: '^[A-Z' }),
  reads: 'schemas',
  *check({ chat }) {
    for (const { schema, path } of schemaNodes(chat)) {
      if (schema.has('pattern')) yield* faultIn(schema.get('pattern'), [...path, 'pattern']);
      for (const key of asObject(schema.get('patternProperties'))?.keys() ?? [])
        yield* faultIn(key, [...path, 'patternProperties', key], 'key');
    }
    for (const { keys, path } of expectationsOf(chat)) {
      const matches = keys.get('matches');
      yield* faultInMatches(matches, [...path, 'matches']);
      for (const [i, pattern] of asArray(matches)?.entries() ?? [])
        yield* faultInMatches(pattern, [...path, 'matches', i]);
    }
  },
};

function faultInMatches(pattern: Json | undefined, path: Path): Finding[] {
  const meant = typeof pattern === 'string' ? patternMeantByLiteral(pattern) : undefined;
  if (meant === undefined) return faultIn(pattern, path);
  return [{ path, message: literalAdvice(meant), fixes: [changeTo(path, meant)] }];
}

function faultIn(pattern: Json | undefined, path: Path, at?: 'key'): Finding[] {
  const compiled = typeof pattern === 'string' ? compilePattern(pattern) : undefined;
  if (!compiled || compiled instanceof RegExp) return [];
  return [
    {
      path,
      at,
      message: `This is not a regular expression: ${compiled.reason}. Mend it, or escape the character with \\\\.`,
    },
  ];
}
