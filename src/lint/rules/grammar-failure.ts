import type { Path } from '../../json/path';
import { asNumber, asString, isObject } from '../../json/value';
import { compilePattern } from '../../schemas/pattern';
import { withProperty } from '../examples';
import { changeTo, remove, safely } from '../fixes';
import { placesOfTool } from '../schemas';
import type { Finding, Rule } from '../types';

export const grammarFailure: Rule = {
  id: 'grammar-failure',
  severity: 'error',
  summary: 'The server cannot turn a schema into a grammar.',
  explanation:
    "llama.cpp answers 400 to `true` or `false` as a property's schema, and some builds to a `pattern` without " +
    '`^` and `$`. With `\\d` in a pattern, or a length above 2,000, some builds fail only in their log and answer ' +
    '200 with no constraint at all.',
  example: withProperty({ type: 'string', pattern: '[A-Z]+' }, { endpoint: 'llamacpp' }),
  reads: 'schemas',
  *check({ chat, limits }) {
    if (!limits?.grammar) return;
    const { vendor, grammar } = limits;
    for (const { schema, path, keyword } of chat.tools.flatMap(placesOfTool)) {
      if (typeof schema === 'boolean' && keyword === 'properties') {
        const fix = schema ? safely(changeTo(path, {})) : remove(path);
        yield {
          path,
          message: `${vendor} refuses ${schema} as a property's schema. Write a schema object.`,
          fixes: [fix],
        };
      }
      if (!isObject(schema)) continue;
      const pattern = asString(schema.get('pattern'));
      if (pattern !== undefined && compilePattern(pattern) instanceof RegExp)
        yield* faultsOfPattern(pattern, [...path, 'pattern'], vendor);
      for (const bound of ['minLength', 'maxLength', 'minItems', 'maxItems']) {
        if ((asNumber(schema.get(bound)) ?? 0) <= grammar.maxRepeat) continue;
        const message = `${vendor} cannot count past ${grammar.maxRepeat}, and may then silently drop the whole grammar. Lower "${bound}" or remove it.`;
        yield { path: [...path, bound], severity: 'warning', message, fixes: [remove([...path, bound])] };
      }
    }
  },
};

function* faultsOfPattern(pattern: string, path: Path, vendor: string): Iterable<Finding> {
  if (!pattern.startsWith('^') || !pattern.endsWith('$')) {
    const anchored = `^(${pattern.replace(/^\^|(?<!\\)\$$/g, '')})$`;
    yield {
      path,
      message: `${vendor} refuses a pattern that does not start with ^ and end with $. Add them.`,
      fixes: [changeTo(path, anchored)],
    };
  }
  const digits = (text: string, range: string): string =>
    text.replace(/\\./g, (escape) => (escape === '\\d' ? range : escape));
  const spelt = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, (token) =>
    digits(token, token[0] === '[' ? '0-9' : '[0-9]'),
  );
  if (spelt !== pattern) {
    const message = `${vendor} may silently drop the whole grammar over \\d. Write [0-9].`;
    yield { path, severity: 'warning', message, fixes: [safely(changeTo(path, spelt))] };
  }
}
