import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from '../../src/citations/fold';
import { findAll } from '../../src/citations/occurrences';

const EDGE = '(?!(?<=[a-z])[a-z]|(?<=\\d)\\d)';
const textOf = (maxLength) => fc.string({ unit: fc.constantFrom(...'ab12 é月球😀'), minLength: 1, maxLength });

test('finds the same in a long text, which is indexed, as in a short one', () => {
  fc.assert(
    fc.property(textOf(30), textOf(5), textOf(30), (before, part, after) => {
      const text = before + part + after;
      const startsIn = (margin) => {
        const isEdge = (at) => !/^(?:[a-z]{2}|\d{2})$/.test((margin + text).slice(Math.max(0, at - 1), at + 1));
        const found = findAll(fold(margin + text), part, Infinity, (start, end) => isEdge(start) && isEdge(end));
        return found.map(({ start }) => start - margin.length);
      };
      const expected = [...text.matchAll(new RegExp(EDGE + part + EDGE, 'g'))].map(({ index }) => index);
      expect([startsIn(''), startsIn('.'.repeat(20_000))]).toEqual([expected, expected]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['a word of another alphabet', 'цена', 'его цена и цены, уценка, цена'],
  ['a word too long for its key', `${'a'.repeat(40)}b`, `${'a'.repeat(40)}c ${'a'.repeat(40)}b`],
])('finds %s in a long text', (_, part, text) => {
  const long = `${'. '.repeat(10_000)}${text}`;
  const expected = [...long.matchAll(new RegExp(part, 'g'))].map(({ index }) => index);
  expect(findAll(fold(long), part, Infinity, () => true).map(({ start }) => start)).toEqual(expected);
});
