import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, insertItems, removeValue, renameKey, setValue } from '../../src/json/edit';
import { parseDocument } from '../../src/json/parse';
import { toPlain } from '../../src/json/value';

const edited = (text, edit, ...args) => applyEdits(text, edit(parseDocument(text), ...args));

test.each([
  ['[\n  1 // one\n]', [2], undefined, '[\n  1, // one\n  2\n]'],
  ['[\r\n\t1,\r\n]', [2, 3], undefined, '[\r\n\t1,\r\n\t2,\r\n\t3,\r\n]'],
  ['[1, 3]', [2], 1, '[1, 2, 3]'],
  ['[2]', [1], 0, '[1, 2]'],
  ['[ // list\n  // two\n  2\n]', [1], 0, '[ // list\n  1,\n  // two\n  2\n]'],
  ['[]', [{ a: 1 }], undefined, '[\n  {"a": 1}\n]'],
  ['[ // none\n]', [1], undefined, '[ // none\n  1\n]'],
])('inserting into %j', (text, values, index, expected) => {
  expect(edited(text, insertItems, [], values, index)).toBe(expected);
});

test.each([
  ['{"a": 1.0, "b": 2}', ['b'], 3, '{"a": 1.0, "b": 3}'],
  ['{\n    "a": 1\n}', ['m', 's'], ['x'], '{\n    "a": 1,\n    "m": {"s": ["x"]}\n}'],
  ['{"m": null}', ['m', 's'], 1, '{"m": {"s": 1}}'],
])('setting in %j', (text, path, value, expected) => {
  expect(edited(text, setValue, path, value)).toBe(expected);
});

test.each([
  ['["faq", "gone"]', [1], '["faq"]'],
  ['[1, 2, 3]', [0], '[2, 3]'],
  ['{\n  "a": 1, // kept\n  "b": 2\n}', ['b'], '{\n  "a": 1 // kept\n}'],
  ['{\r\n  "a": 1,\r\n  "b": 2,\r\n}', ['a'], '{\r\n  "b": 2,\r\n}'],
])('removing from %j', (text, path, expected) => {
  expect(edited(text, removeValue, path)).toBe(expected);
});

test.each([
  [0, '"…",\n    1,\n    2'],
  [1, '1,\n    "…",\n    2'],
  [2, '1,\n    2,\n    "…"'],
])('a list that outgrows its line is broken open, at %i', (index, inside) => {
  const long = 'x'.repeat(80);
  const result = edited('{\n  "a": [1, 2]\n}', insertItems, ['a'], [long], index);
  expect(result.replace(long, '…')).toBe(`{\n  "a": [\n    ${inside}\n  ]\n}`);
});

test('renaming a key', () => {
  expect(edited('{"modle": 1}', renameKey, ['modle'], 'model')).toBe('{"model": 1}');
});

test('an edit keeps every comment and gives the right list, in any layout', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* note */ ', ' // note\n', '\n// note\n');
  const items = fc.array(fc.tuple(gap, gap), { maxLength: 4 });
  fc.assert(
    fc.property(items, gap, fc.boolean(), fc.nat(), (gaps, lastGap, trailingComma, pick) => {
      const list = gaps.map((_, i) => i);
      const members = gaps.map(([before, after], i) => `${before}${i}${after}`).join(',');
      const text = `[${members}${trailingComma && list.length > 0 ? ',' : ''}${lastGap}]`;
      const check = (result, expected) => {
        const { problems, value } = parseDocument(result);
        expect({ problems, value: toPlain(value) }).toEqual({ problems: [], value: expected });
        expect(result.split('note').length).toBe(text.split('note').length);
      };
      const index = pick % (list.length + 1);
      check(edited(text, insertItems, [], [9], index), list.toSpliced(index, 0, 9));
      if (index < list.length) check(edited(text, removeValue, [index]), list.toSpliced(index, 1));
    }),
    { seed: 2, numRuns: 1000 },
  );
});
