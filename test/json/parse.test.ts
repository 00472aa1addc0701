import fc from 'fast-check';
import { parseTree } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { canonicalText, isEqual, isSubset } from '../../src/json/compare';
import { positionsIn } from '../../src/common/lines';
import { pathAt, rangeInString, rangeOf } from '../../src/json/locate';
import { parseDocument, parseValue } from '../../src/json/parse';
import { fromPointer, toPointer } from '../../src/json/path';
import { printJson, printPretty } from '../../src/json/print';
import { toPlain } from '../../src/json/value';
import { readWellFormed } from '../../src/json/well-formed';

const seeded = { seed: 1, numRuns: 300 };

describe('reading and printing', () => {
  test.each([
    '[12345678901234567890,9007199254740993,1.0,1.50,1e3,-0,1E400]',
    '{"2":1,"1":2,"b":3,"a":4}',
    '{"__proto__":{"polluted":true},"constructor":1}',
  ])('%s comes back as written', (text) => {
    expect(printJson(parseValue(text))).toBe(text);
  });

  test('agrees with JSON.parse, however the value is printed', () => {
    fc.assert(
      fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
        for (const print of [printJson, printPretty]) {
          expect(JSON.stringify(toPlain(parseValue(print(parseValue(text)))))).toBe(JSON.stringify(JSON.parse(text)));
        }
      }),
      seeded,
    );
  });

  test('a file may have a byte-order mark, comments and trailing commas, but a program’s JSON may not', () => {
    expect(parseDocument('\uFEFF// note\n{"a": [1,],}').problems).toEqual([]);
    for (const text of ['{"a": 1,}', '{"a": 1} // note', '{"a": ', '', 'true story', '007']) {
      expect(parseValue(text)).toBeUndefined();
    }
  });

  test('a text cut anywhere gives problems, not an exception', () => {
    const text = '{"messages": [{"role": "user", "content": "a\\n\\u00e9", "n": -1.5e3}]}';
    for (let end = 0; end < text.length; end++) expect(parseDocument(text.slice(0, end)).problems).not.toEqual([]);
  });

  test('the value and the tree agree on what is well formed, and strict reading agrees with JSON.parse', () => {
    const token = fc.constantFrom(
      ...'{ } [ ] , : "a" "\\n" "\\x" " \\ 1 -0 1.5e3 01 1. - true nul null /*c*/ /* / //c\n \t \r \u00a0'.split(' '),
      ' ',
    );
    const mutated = fc.tuple(fc.json({ maxDepth: 2 }), fc.nat(), token, fc.nat(1)).map(([text, at, piece, cut]) => {
      return text.slice(0, at % text.length) + piece + text.slice((at % text.length) + cut);
    });
    const parses = (text) => {
      try {
        return JSON.parse(text) !== undefined;
      } catch {
        return false;
      }
    };
    fc.assert(
      fc.property(
        fc.oneof(
          mutated,
          fc.array(token, { maxLength: 6 }).map((tokens) => tokens.join('')),
        ),
        (text) => {
          const errors = [];
          parseTree(text, errors, { allowTrailingComma: true });
          expect(readWellFormed(text, true) !== undefined).toBe(errors.length === 0);
          expect(parseValue(text) !== undefined).toBe(parses(text));
        },
      ),
      { seed: 1, numRuns: 5000 },
    );
  });

  test.each([300, 200_000])('nesting %i deep is refused', (depth) => {
    expect(parseDocument('['.repeat(depth) + ']'.repeat(depth)).problems).toEqual([
      { start: 257, end: 258, message: expect.stringContaining('nested more than 256') },
    ]);
  });

  test.each([
    ['too many values', () => `[${'0,'.repeat(5_000_000)}]`, 1, 'limit of 5 million values'],
    ['a fault at every character', () => `[${'? '.repeat(100_000)}]`, 1000, 'not JSON'],
    ['faults in a huge text', () => `[${'? '.repeat(5_000_000)}]`, 1, 'not JSON'],
  ])('a text with %s gives few problems', (_, text, count, message) => {
    const { problems } = parseDocument(text());
    expect([problems.length, problems[0].message]).toEqual([count, expect.stringContaining(message)]);
  });

  test('__proto__ stays an ordinary key', () => {
    const plain = toPlain(parseValue('{"__proto__": {"polluted": true}}'));
    expect(plain.polluted).toBeUndefined();
    expect(Object.keys(plain)).toEqual(['__proto__']);
  });
});

describe('comparing', () => {
  test.each([
    ['1.0', '1', true],
    ['125.50', '1255e-1', true],
    ['-0', '0', true],
    ['{"a":1,"b":2}', '{"b":2,"a":1}', true],
    ['12345678901234567890', '12345678901234567891', false],
    ['"1"', '1', false],
    ['10', '1', false],
  ])('%s equals %s: %s', (a, b, equal) => {
    expect(isEqual(parseValue(a), parseValue(b))).toBe(equal);
  });

  test.each([
    ['{"a":{"b":1}}', '{"a":{"b":1,"c":2},"d":3}', true],
    ['{"a":null}', '{}', false],
    ['{"a":[1]}', '{"a":[1,2]}', false],
  ])('%s is a subset of %s: %s', (part, whole, subset) => {
    expect(isSubset(parseValue(part), parseValue(whole))).toBe(subset);
  });

  test('the form that stored hashes are made from is fixed', () => {
    expect(canonicalText(parseValue('{"b": [1.50, 200, null], "a": "é"}'))).toBe('{"a":"é","b":[15e-1,2e2,null]}');
  });
});

describe('positions', () => {
  test('a part of a string maps to where it is written, and back', () => {
    const json = parseDocument('{"a/b": ["x\\n\\u00e9😀 here\\"!"]}');
    const path = fromPointer(toPointer(['a/b', 0]));
    const { start, end } = rangeInString(json, path, { start: 6, end: 11 });
    expect(json.text.slice(start, end)).toBe('here\\"');
    expect(pathAt(json, start)).toEqual({ path: ['a/b', 0], isKey: false, within: 6 });
  });

  test('the last of repeated keys is the one found', () => {
    expect(rangeOf(parseDocument('{"a": 1, "a": 22}'), ['a'])).toEqual({ start: 14, end: 16 });
  });

  test('lines and columns count from 1, after a byte-order mark and with any line end', () => {
    const at = positionsIn('\uFEFFab\r\ncd\ne');
    expect([1, 2, 5, 8].map(at).map(({ line, column }) => `${line}:${column}`)).toEqual(['1:1', '1:2', '2:1', '3:1']);
  });
});
