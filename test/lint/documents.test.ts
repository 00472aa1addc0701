import { test } from 'vitest';
import { assistant, user } from '../support/chat';
import { checkFix, checkRule } from './check';

const citing = (content) => ({
  documents: ['Delivery: 3 days', 'Returns: 30 days'],
  messages: [user('?'), assistant(content)],
});

test('an unmatched figure is pointed at the source that holds it', async () => {
  await checkFix('unmatched-citation', citing('<co>‹30 days›</co: 0:[0]>'), citing('<co>30 days</co: 0:[1]>'));
  await checkFix('unmatched-citation', citing('<co>‹3 or 30›</co: 0:[0]>'), citing('<co>3 or 30</co: 0:[0,1]>'));
  await checkRule(
    'unmatched-citation',
    citing('<co>‹33 days›</co: 0:[0,1]> <co>a month</co: 0:[1]> <co>9</co: 5:[0]>'),
  );
});

test('a long document is split, and its citations follow', async () => {
  const half = (word) => `This sentence is about ${word}. `.repeat(60).trim();
  await checkFix(
    'long-document',
    {
      documents: [`«${half('tea')} ${half('jam')}»`, 'b'],
      messages: [user('?'), assistant('<co>jam</co: 0:[0]> <co>b</co: 0:[1]>')],
    },
    {
      documents: [half('tea'), half('jam'), 'b'],
      messages: [user('?'), assistant('<co>jam</co: 0:[1]> <co>b</co: 0:[2]>')],
    },
  );
});
