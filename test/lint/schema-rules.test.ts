import { describe, expect, test } from 'vitest';
import { assistant, calling, result, tool, user } from '../support/chat';
import { checkFix, checkRule, diagnosticsOf, fixedText } from './check';

const chat = (parameters, keys = {}, definition = {}) => ({
  ...keys,
  messages: [user('Hi')],
  tools: [{ type: 'function', function: { name: 'a', description: 'A.', parameters, ...definition } }],
});
const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const withA = (a, ...rest) => chat(object({ a }), ...rest);
const fixed = async (value, options) => JSON.parse(await fixedText(JSON.stringify(value), options));

describe('--fix', () => {
  test.each([
    [{ type: 'HashMap' }, { type: 'object' }],
    [{ type: '字符串' }, { type: 'string' }],
    [{ type: 'Optional[int]' }, { type: ['integer', 'null'] }],
    [{ type: ['str', 'String', null] }, { type: ['string', 'null'] }],
    [{ type: 'List[str]' }, { type: 'array', items: { type: 'string' } }],
    [{ type: 'any', description: null }, {}],
    ['float', { type: 'number' }],
    [{ minimum: 0, exclusiveMinimum: true }, { exclusiveMinimum: 0 }],
    [{ maxLength: '5', required: false }, { maxLength: 5 }],
    [object({ b: { required: true }, c: { required: true } }), object({ b: {}, c: {} }, { required: ['b', 'c'] })],
    [object({ b: { required: 'True' } }), object({ b: {} }, { required: ['b'] })],
    [object({ b: {} }, { required: 'b' }), object({ b: {} }, { required: ['b'] })],
    [{ pattern: '^\\d[\\d.]\\\\d$' }, { pattern: '^[0-9][0-9.]\\\\d$' }, 'llamacpp'],
    [{ type: 'array' }, { type: 'array', items: {} }, 'openai'],
    [{ items: [{}], additionalItems: false }, { prefixItems: [{}], items: false }, 'anthropic'],
  ])('mends %j', async (before, after, endpoint) =>
    expect(await fixed(withA(before), { endpoint })).toEqual(withA(after)),
  );

  test('leaves guesses to a person', async () => {
    const doubtful = chat(
      object(
        { a: { type: 'integer', default: '5', descripton: 'x' }, c: { enum: 'x|y', required: 'yes' } },
        { required: ['b'] },
      ),
      {},
      { name: 'a.b' },
    );
    expect(await fixed(doubtful)).toEqual(doubtful);
  });

  test('keeps comments, numbers and line ends', async () => {
    const text = (type) =>
      `\uFEFF{\r\n\t// note\r\n\t"messages": [], "seed": 12345678901234567890,\r\n\t"tools": [{"name": "a", "parameters": {"type": "${type}"}}],\r\n}`;
    expect(await fixedText(text('dict'))).toBe(text('object'));
  });
});

test.each([
  [
    'properties named like keywords',
    object({ type: { type: 'string' }, required: { type: 'boolean' }, properties: {} }),
  ],
  ['schemas inside data', object({ a: { default: { type: 'str' }, examples: [{ required: true }] } })],
  ['a choice of required keys', object({ a: {}, b: {} }, { oneOf: [{ required: ['a'] }, { required: ['b'] }] })],
  ['inherited properties', { type: 'object', allOf: [object({ a: {} })], required: ['a'] }],
  [
    'recursion',
    object(
      { a: { $ref: '#' }, b: { $ref: '#/$defs/a~1b%20c' }, c: { $ref: '#n' } },
      { $defs: { 'a/b c': { $anchor: 'n' } } },
    ),
  ],
  [
    "other dialects' keys",
    object({ a: { type: 'string', nullable: true, enum: ['a', null], example: 'a', 'x-order': 1, unit: 'm' } }),
  ],
  ['whole numbers', object({ a: { type: 'number', enum: [1, 2.5], default: 1 } })],
  ["Python's patterns", object({ a: { pattern: '^(?P<a>[\\w\\-\\_]+)\\Z' } })],
])('%s raise no alarm', async (_, parameters) => expect(await diagnosticsOf(chat(parameters))).toEqual([]));

test.each([
  ['type-name', withA({ type: ['null', '«strnig»'] }), withA({ type: ['null', 'string'] })],
  ['misspelt-keyword', withA({ '«min_length»': 1 }), withA({ minLength: 1 })],
  ['misspelt-keyword', withA({ '«描述»': 'a' }), withA({ description: 'a' })],
  ['enum-mismatch', withA({ type: 'integer', enum: [1, '«2»'] }), withA({ type: 'integer', enum: [1, 2] })],
  [
    'default-mismatch',
    withA({ enum: ['celsius'], default: '«Celsius»' }),
    withA({ enum: ['celsius'], default: 'celsius' }),
  ],
  [
    'required-unknown-property',
    chat(object({ city: {} }, { required: ['«City»'] })),
    chat(object({ city: {} }, { required: ['city'] })),
  ],
  [
    'dangling-ref',
    chat({ items: { $ref: '«#/definitions/a»' }, $defs: { a: {} } }),
    chat({ items: { $ref: '#/$defs/a' }, $defs: { a: {} } }),
  ],
  [
    'invalid-tool-name',
    chat({}, { endpoint: 'cohere', tool_choice: 'a-b', handlers: { 'a-b': {} } }, { name: '«a-b»' }),
    chat({}, { endpoint: 'cohere', tool_choice: 'a_b', handlers: { a_b: {} } }, { name: 'a_b' }),
  ],
])('%s is placed and fixed', (id, before, after) => checkFix(id, before, after));

test('a $ref cycle is reported', () => checkRule('dangling-ref', chat({ $defs: { a: { $ref: '«#/$defs/a»' } } })));

const closed = (properties, rest) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...rest });
const nested = (depth) => closed({ a: depth > 1 ? nested(depth - 1) : { type: 'string' } });
const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, value]));

describe('providers', async () => {
  const found = async (value, endpoint) =>
    (await diagnosticsOf(value, { endpoint })).map(({ severity, rule }) => `${severity} ${rule}`);

  test.each([
    ['openai', closed({ a: { type: ['string', 'null'], pattern: '^a', minLength: 1, format: 'email' } }), []],
    ['openai', object({ a: { type: 'string' } }), ['error strict-open-object', 'error strict-optional-property']],
    [
      'openai',
      closed({ a: { allOf: [{}] }, b: { oneOf: [{}] } }),
      ['error strict-unsupported', 'warning strict-unsupported'],
    ],
    ['openai', closed({ a: { $ref: '#', description: 'x' } }), ['error strict-unsupported']],
    ['openai', closed({ a: { format: 'uri' } }), ['warning strict-unsupported']],
    ['openai', nested(10), []],
    ['openai', nested(11), ['error strict-too-large']],
    ['openai', closed({ a: { enum: Object.keys(many(1001)) } }), ['error strict-too-large']],
    ['anthropic', closed({ a: { format: 'uri', minItems: 1, pattern: '[\\b]\\\\b' } }, { required: [] }), []],
    [
      'anthropic',
      closed({ a: { pattern: 'a(?=b)' }, b: { minItems: 2 }, c: { $ref: '#' } }),
      Array(3).fill('error strict-unsupported'),
    ],
    ['anthropic', closed(many(25, { type: 'string' }), { required: [] }), ['warning strict-too-large']],
    ['anthropic', closed({ a: true, b: {} }), Array(2).fill('error strict-unsupported')],
    ['cohere', closed({ a: { type: 'string', pattern: '[^$]' } }), []],
    ['cohere', closed({ a: { type: 'string', pattern: '^a' } }), ['warning strict-unsupported']],
    ['cohere', closed(many(201, { type: 'string' })), ['error strict-too-large']],
  ])('strict on %s, case %#', async (endpoint, parameters, expected) => {
    const [keys, definition] = endpoint === 'cohere' ? [{ strict_tools: true }] : [{}, { strict: true }];
    expect(await found(chat(parameters, keys, definition), endpoint)).toEqual(expected);
    expect(await found(chat(parameters), endpoint)).toEqual([]);
  });

  const callsF = calling({ id: 'a', type: 'function', function: { name: 'f', arguments: {} } });
  test.each([
    ['gemini', chat(object({}), {}, { name: 'a.b' }), []],
    ['gemini', chat(object({}), {}, { name: '1a' }), ['warning invalid-tool-name']],
    ['anthropic', chat(object({}), {}, { name: 'a'.repeat(128) }), []],
    ['openai', chat(object({}), {}, { name: 'a'.repeat(65) }), ['error invalid-tool-name']],
    ['openai', chat(undefined), []],
    ['openai', withA({ type: ['array', 'null'], prefixItems: [{}] }), ['error array-without-items']],
    ['openai', chat({ anyOf: [object({})] }), ['error root-combinator']],
    ['openai', { messages: [user('a')], tools: Object.keys(many(128)).map((name) => tool(name)) }, []],
    ['ollama', withA({ type: 'array', items: { format: 'date' }, default: [] }), ['warning dropped-keyword']],
    ['llamacpp', withA({ type: 'integer', minimum: 0, format: 'date' }), []],
    ['llamacpp', withA(true), ['error grammar-failure']],
    ['llamacpp', withA({ maxLength: 5000 }), ['warning grammar-failure']],
    ['mistral', chat(object({}), { tool_choice: 'any' }), []],
    [
      'mistral',
      chat(object({}), { max_completion_tokens: 5, seed: 1 }),
      ['warning unsupported-setting', 'warning unsupported-setting'],
    ],
    ['lmstudio', chat({}), ['warning root-not-object']],
    ['mistral', [{ ...user('a'), name: 'ann' }], ['warning repaired-shape']],
    ['mistral', [user('a'), assistant(''), user('b')], ['warning empty-message']],
    ['mistral', [user('a'), assistant('b'), { role: 'system', content: 'c' }, user('d')], ['error role-order']],
    ['openai', [user('a'), callsF, result('a', {})], Array(2).fill('warning repaired-shape')],
    ['openai', [user('a'), { ...callsF, meta: { model: 'm' } }, result('a', {})], []],
    ['cohere', chat(object({}), { stop_sequences: [...'abcdef'] }), ['error setting-out-of-range']],
  ])('on %s, case %#', async (endpoint, value, expected) => expect(await found(value, endpoint)).toEqual(expected));

  test("a user's own endpoint has the rules of its type", async () => {
    const definitions = new Map([['work', { type: 'openai' }]]);
    await checkRule('array-without-items', withA({ type: '«array»' }, { endpoint: 'work' }), { definitions });
  });
});
