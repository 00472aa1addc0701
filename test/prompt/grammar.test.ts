// What the grammars accept. test/conformance/embedded.test.ts has llama.cpp itself follow them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toJson } from '../../src/json/value';
import { citedTextRule } from '../../src/prompt/grammar/citations';
import { jsonRule } from '../../src/prompt/grammar/json-schema';
import { Rules, wholeNumbers } from '../../src/prompt/grammar/rules';
import { accepts } from '../support/gbnf';

function grammarOf(write) {
  const rules = new Rules();
  return rules.print(write(rules));
}

test('a range of whole numbers holds exactly its numbers', () => {
  const number = fc.oneof(fc.nat(30), fc.nat(3000), fc.nat(10 ** 9));
  fc.assert(
    fc.property(number, number, number, (a, b, other) => {
      const [least, most] = [Math.min(a, b), Math.max(a, b)];
      const grammar = `root ::= ${wholeNumbers(least, most)}`;
      for (const value of [other, least - 1, least, most, most + 1, Math.floor((a + b) / 2)])
        expect(accepts(grammar, String(value)), `${value}`).toBe(value >= least && value <= most);
      expect(accepts(grammar, `0${least}`)).toBe(false);
    }),
    { seed: 1 },
  );
});

const object = (properties, required) => ({ type: 'object', properties, required });
const TREE = {
  $ref: '#/$defs/node',
  $defs: { node: object({ kids: { type: 'array', items: { $ref: '#/$defs/node' } } }) },
};

test.each([
  [
    object({ pass: { type: 'boolean' }, reason: { type: 'string' } }, ['pass']),
    ['{"pass": true}', '{\n  "pass": false,\n  "reason": "A \\"b\\" 中"\n}'],
    ['{}', '{"pass": "yes"}', '{"pass": true, "x": 1}', '{"pass": true,}'],
  ],
  [
    object({ a: {}, b: {}, c: {} }),
    ['{}', '{"b": [1, {"k": null}]}', '{"a": 1, "c": "x"}'],
    ['{,"b": 1}', '{"a": 1, "a": 1}'],
  ],
  [{ type: 'integer', minimum: -3, exclusiveMaximum: 120 }, ['-3', '0', '119'], ['-4', '120', '1.5', '-0']],
  [{ type: 'integer', minimum: 18 }, ['18', '123456'], ['17', '-20']],
  [{ type: 'number', minimum: 0 }, ['0', '2.5e3'], ['-1', '01']],
  [{ type: 'string', enum: ['a"b', 'é', 3] }, ['"a\\"b"', '"é"'], ['3', '"c"']],
  [{ type: 'string', minLength: 2, maxLength: 3 }, ['"ab"', '"a\\nb"'], ['"a"', '"abcd"', '"a\nb"']],
  [{ type: 'string', format: 'date' }, ['"2026-03-14"'], ['"14 March"', '"2026-13-01"']],
  [
    { type: 'array', items: { type: 'int' }, minItems: 1, maxItems: 2 },
    ['[1]', '[1, 2]'],
    ['[]', '[1, 2, 3]', '["1"]'],
  ],
  [{ type: 'array', prefixItems: [{ const: 1 }, { type: 'null' }] }, ['[1, null]'], ['[null, 1]']],
  [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, ['"a"', 'null'], ['1']],
  [{ type: 'string', nullable: true }, ['null'], ['1']],
  [
    { allOf: [object({ a: { const: 1 } }, ['a']), object({ b: { const: 2 } }, ['b'])] },
    ['{"a": 1, "b": 2}'],
    ['{"a": 1}'],
  ],
  [{ type: 'object', additionalProperties: { type: 'integer' } }, ['{"any": 1}'], ['{"any": "1"}']],
  [TREE, ['{"kids": [{"kids": [{}]}, {}]}'], ['{"kids": [1]}']],
  [{ $ref: '#' }, ['1'], ['one']],
  [{ anyOf: [{ $ref: '#' }, { $ref: '#' }, { $ref: '#/missing' }] }, ['1'], ['one']],
])('the schema %j', (schema, good, bad) => {
  const grammar = grammarOf((rules) => jsonRule(rules, toJson(schema)));
  expect([...good, ...bad].filter((text) => accepts(grammar, text))).toEqual(good);
});

test('tags are well formed and name sources that exist, and other text is free', () => {
  const grammar = grammarOf((rules) => citedTextRule(rules, new Map([3, 0, 12].entries())));
  const good = [
    'I do not know.',
    '<co>a</co: 0:[2]> and <co>b < c</co: 0:[0,1],2:[11]>.',
    '<code>a << b</code> <col> </b> 中\n',
  ];
  const bad = [
    '<co>a</co: 0:[3]>',
    '<co>a</co: 1:[0]>',
    '<co>a</co: 2:[12]>',
    '<co>a</co: 0:[0]',
    '<co>a</co: 0:[0]]',
    '<co>a</co>',
    '<co>never closed',
    'never opened</co: 0:[0]>',
    '<co: 0:[0]>a</co: 0:[0]>',
    '<co><co>a</co: 0:[0]></co: 0:[0]>',
    '<<co>a',
  ];
  expect([...good, ...bad].filter((text) => accepts(grammar, text))).toEqual(good);
});
