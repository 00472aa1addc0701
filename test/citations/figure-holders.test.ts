import fc from 'fast-check';
import { expect, test } from 'vitest';
import { figureHolders } from '../../src/citations/figure-holders';
import { missingFrom } from '../../src/citations/missing-figures';
import { Wording } from '../../src/citations/wording';

const PIECES = [
  ...'3|3rd|third|Q3|three|top-10|top 10|10|1,250.50|1250.5|$5|5 kg|5%|3:1|1:3|1-3|INV-17|inv 17|17'.split('|'),
  ...'555-123-4567|(555) 123-4567|2023-09-29|29/09/2023|Sept 29|2:30 PM|14:30|1万|10000|十|３|2k|2000|paid|to'.split(
    '|',
  ),
];
const texts = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }).map((some) => some.join(' '));

test('the sources that are left out change nothing about which figures are missing', () => {
  fc.assert(
    fc.property(texts, fc.array(texts, { maxLength: 4 }), (text, values) => {
      const [claim, sources] = [new Wording(text), values.map((value) => ({ value }))];
      expect(missingFrom(claim, figureHolders(sources)(claim))).toEqual(missingFrom(claim, sources));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a source with other figures is left out', () => {
  const sources = [{ value: 'It costs 17.' }, { value: 'It costs 170.' }];
  expect(figureHolders(sources)(new Wording('Pay 17.'))).toEqual([sources[0]]);
});
