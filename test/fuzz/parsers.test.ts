import fc from 'fast-check';
import { test } from 'vitest';
import { TARGETS } from './targets';

test.each(Object.entries(TARGETS))('the rules for %s hold on damaged texts', (_, { texts, check }) =>
  fc.assert(
    fc.asyncProperty(texts, async (text) => void (await check(text))),
    { seed: 1, numRuns: 150 },
  ),
);
