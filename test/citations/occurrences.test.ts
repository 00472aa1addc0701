import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from '../../src/citations/fold';
import { findAll } from '../../src/citations/occurrences';

const textOf = (maxLength) => fc.string({ unit: fc.constantFrom(...'a1 月球😀'), minLength: 1, maxLength });

test('finds the same in a long text, which is indexed, as in a short one', () => {
  fc.assert(
    fc.property(textOf(60), textOf(5), (text, part) => {
      const startsIn = (margin) =>
        findAll(fold(margin + text), part, Infinity, () => true).map(({ start }) => start - margin.length);
      const expected = [...text.matchAll(new RegExp(part, 'g'))].map(({ index }) => index);
      expect([startsIn(''), startsIn('.'.repeat(20_000))]).toEqual([expected, expected]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
