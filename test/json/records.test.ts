import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecordSplitter, splitRecords } from '../../src/json/records';

test.each([
  ['\uFEFF{"a":1}\r\n\r\n  \r\n[2]', ['1 {"a":1}', '4 [2]']],
  [
    '{\n  "a": [\n\n    {}\n  ]\n}\n{\n"b": [\n{},\n{}\n]\n}\n',
    ['1 {\n  "a": [\n\n    {}\n  ]\n}', '7 {\n"b": [\n{},\n{}\n]\n}'],
  ],
  ['{"a": [1,\n{"b": 2}\n{"c": "cut\n{"d": 4}', ['1 {"a": [1,', '2 {"b": 2}', '3 {"c": "cut', '4 {"d": 4}']],
  ['{"a": 1}\nnot JSON\nnor this\n{"b": 2}', ['1 {"a": 1}', '2 not JSON', '3 nor this', '4 {"b": 2}']],
  ['{"a": 1}\n {"b": 2}\n\uFEFF{"c": 3}', ['1 {"a": 1}', '2  {"b": 2}', '3 {"c": 3}']],
  ['{"a": [{"b": 1},\n   {"b": 2}],\n "c": 3}\n{}', ['1 {"a": [{"b": 1},\n   {"b": 2}],\n "c": 3}', '4 {}']],
  ['{"a": 1}\r\r{\r "b": 2\r}\r', ['1 {"a": 1}', '3 {\r "b": 2\r}']],
  ['\n \n', []],
])('%j', (text, expected) => {
  expect(splitRecords(text).map((record) => `${record.line} ${record.text}`)).toEqual(expected);
});

test('however a text is cut, its records are the same, and add up to it', () => {
  const pieces = fc.array(fc.constantFrom('{', '}', '[', ']', ',', '"a"', ' ', '\n', '\r', '\r\n', '\uFEFF', '//'), {
    size: 'medium',
  });
  fc.assert(
    fc.property(pieces, (chunks) => {
      const text = `{}\n${chunks.join('')}`;
      const splitter = new RecordSplitter();
      const records = [...['{}\n', ...chunks].flatMap((chunk) => splitter.push(chunk)), ...splitter.end('')];
      expect(records).toEqual(splitRecords(text));
      expect(records.map(({ before, text, after }) => before + text + after).join('')).toBe(text);
    }),
    { seed: 1 },
  );
});
