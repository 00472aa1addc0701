import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { toPointer } from '../../src/json/path';
import { toJson } from '../../src/json/value';
import { checkValue } from '../../src/schemas/check-value';
import { plainlyFits } from '../../src/schemas/plainly-fits';
import { validate, validateStrictly } from '../../src/schemas/validate';

const json = (value) => (typeof value === 'string' ? parseValue(value) : toJson(value));
const withA = (a, rest = {}) => ({ type: 'object', properties: { a }, ...rest });

test.each([
  ['a fitting value', withA({ type: 'string' }), { a: 'x' }, []],
  ['a wrong type', withA({ type: 'string' }), { a: 1 }, ['/a "a" must be a string, not a number.']],
  ['a missing key', withA({}, { required: ['a'] }), {}, [' "a" is required, but missing.']],
  ['an extra key', withA({}, { additionalProperties: false }), { b: 1 }, ['/b "b" is not an allowed key.']],
  ['an enum', withA({ items: { enum: ['c', 'f'] } }), { a: ['k'] }, ['/a/0 "a[0]" must be one of "c", "f".']],
  ['loose type names', { type: 'dict', properties: { a: { type: 'int' }, b: { type: '?' } } }, { a: 1, b: 2 }, []],
  ['malformed keywords', withA({ required: true, minLength: '9', enum: [], pattern: '(' }), { a: 'x' }, []],
  ['nullable', withA({ type: 'string', nullable: true }), { a: null }, []],
  ['a draft 7 tuple', withA({ items: [{ type: 'null' }] }), { a: [1, 2] }, ['/a/0 "a[0]" must be null, not a number.']],
  ['a 2020-12 tuple', withA({ prefixItems: [{ const: 1 }] }), { a: [2] }, ['/a/0 "a[0]" must be 1.']],
  ['a decimal step', withA({ multipleOf: 0.01 }), { a: 19.99 }, []],
  ['a Python pattern', withA({ pattern: '(?i)^(?P<x>a)\\-$' }), { a: 'A-' }, []],
  ['a dangling $ref', withA({ $ref: '#/$defs/gone' }), { a: 1 }, []],
  [
    'a $ref',
    withA({ $ref: '#/definitions/n' }, { definitions: { n: { maximum: 3 } } }),
    { a: 4 },
    ['/a "a" must be <= 3.'],
  ],
  [
    'a union of types',
    withA({ anyOf: [{ type: 'string' }, { type: 'null' }] }),
    { a: 1 },
    ['/a "a" must be a string or null, not a number.'],
  ],
  [
    'the one branch of the right type',
    withA({ anyOf: [{ type: 'string', enum: ['x'] }, { type: 'null' }] }),
    { a: 'y' },
    ['/a "a" must be "x".'],
  ],
  ['a $ref cycle', withA({ type: 'null' }, { $ref: '#' }), { a: 1 }, ['/a "a" must be null, not a number.']],
  ['a cycle of bare $refs', { $ref: '#/$defs/a', $defs: { a: { $ref: '#/$defs/a' } } }, {}, []],
  [
    'a catastrophic pattern',
    withA({ pattern: '^(a+)+$' }, { required: ['b'] }),
    { a: `${'a'.repeat(60)}!` },
    [' "b" is required, but missing.'],
  ],
  ['an inherited name', { required: ['constructor'] }, {}, [' "constructor" is required, but missing.']],
  [
    'a key named __proto__',
    '{"properties": {"__proto__": {"type": "string"}}, "additionalProperties": false}',
    '{"__proto__": {"polluted": 1}}',
    ['/__proto__ "__proto__" must be a string, not an object.'],
  ],
])('%s', async (_, schema, value, expected) => {
  const problems = await checkValue(json(schema), json(value));
  expect(problems.map(({ path, message }) => `${toPointer(path)} ${message}`)).toEqual(expected);
  expect({}.polluted).toBeUndefined();
});

test('the shortcut accepts nothing that ajv refuses', () => {
  const key = fc.constantFrom('a', 'b');
  const scalar = fc.constantFrom(null, true, false, 0, 1, 1.5, 'a', '');
  const { schema, value } = fc.letrec((tie) => {
    const sub = fc.oneof({ maxDepth: 2 }, scalar, tie('schema'));
    const keywords = {
      type: fc.constantFrom('string', 'int', 'number', 'object', 'array', ['null', 'boolean'], 7),
      properties: fc.dictionary(key, sub),
      additionalProperties: sub,
      required: fc.oneof(fc.array(key), scalar),
      items: sub,
      anyOf: fc.array(sub, { maxLength: 2 }),
      enum: fc.array(scalar),
      minimum: scalar,
      maximum: scalar,
    };
    return {
      schema: fc
        .subarray(Object.entries(keywords), { maxLength: 3 })
        .chain((some) => fc.record(Object.fromEntries(some))),
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value')),
      ),
    };
  });
  const agrees = (s, v) => !plainlyFits(toJson(s), toJson(v)) || validate(toJson(s), toJson(v)).length === 0;
  fc.assert(fc.property(schema, value, agrees), { seed: 1, numRuns: 500 });
});

test('a strict check fails where it cannot finish', async () => {
  const check = (text) => validateStrictly(new Map([['pattern', '^(a+)+$']]), text);
  expect(await check(`${'a'.repeat(60)}!`)).toMatchObject([{ keyword: 'unfinished' }]);
  expect(await check('aa')).toEqual([]);
});
