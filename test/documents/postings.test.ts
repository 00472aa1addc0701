import { expect, test } from 'vitest';
import { Postings } from '../../src/documents/postings';

test('each term keeps its own texts and counts, among more terms than there are buckets', () => {
  const terms = Array.from({ length: 3000 }, (_, i) => Math.imul(i, 1_234_568) | 1);
  const timesOf = (i, text) => (i + text) % 3;
  const postings = new Postings();
  for (const text of [0, 1, 2]) {
    for (const round of [1, 2]) terms.forEach((term, i) => timesOf(i, text) >= round && postings.add(term, text));
    for (let other = 0; other < 100_000; other++) postings.add(2 * (text * 100_000 + other), text);
  }
  const found = terms.map((term) => {
    const { texts, times } = postings.holdersOf(term);
    return [0, 1, 2].map((text) => times[texts.indexOf(text)] ?? 0);
  });
  expect(found).toEqual(terms.map((_, i) => [0, 1, 2].map((text) => timesOf(i, text))));
});
